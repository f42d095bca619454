#include "check/files.hpp"

#include "base/text.hpp"
#include "check/analysis.hpp"
#include "check/declarations.hpp"
#include "check/error_codes.hpp"
#include "check/wording.hpp"
#include "syntax/parser.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

namespace leat::check {
namespace {

constexpr std::size_t deepest_import = 200;

class FileLoader {
public:
  FileLoader(const Request& request, const program::BuiltinCatalog& builtins,
             Generation& generation, std::vector<Diagnostic>& diagnostics)
      : request_(request), builtins_(builtins), generation_(generation), diagnostics_(diagnostics) {
  }

  FileId load(program::IndexedFile source) {
    const FileId id(generation_.files.size());
    const bool is_own = id.index == 0;
    const Environment* environment = is_own ? request_.environment : nullptr;
    CheckedFile& file = generation_.files.emplace_back();
    file.file = std::move(source);
    const CheckedFile* earlier = earlier_file(file.file.path);
    file.tree =
        syntax::parse(file.file.source, {.background_jobs = is_own && request_.background_jobs,
                                         .earlier = earlier == nullptr ? nullptr : &earlier->tree});
    if (earlier != nullptr && environment == nullptr) {
      file.edit = LocalEdit::between(*earlier, file.tree);
    }
    file.names = resolve_names(file.tree, builtins_, environment, file.edit.get());
    std::ranges::copy(file.tree.diagnostics, std::back_inserter(diagnostics_));
    if (environment != nullptr) {
      file.declarations = environment->declarations;
    }

    by_path_.emplace(file.file.path, id);
    open_.push_back(id);
    for (const syntax::NodeId use : file.names.module_uses) {
      file.modules.push_back(load_module(file, use));
      if (file.modules.back()) {
        inherit(file.declarations, generation_.file(file.modules.back()).declarations);
      }
    }
    open_.pop_back();
    qualify_declarations(file);

    declare(file.tree, file.declarations, diagnostics_);
    lay_out_bodies(id);
    generation_.file_order.push_back(id);
    return id;
  }

private:
  const CheckedFile* earlier_file(std::string_view path) const {
    if (const Generation* earlier = generation_behind(request_.earlier)) {
      for (const CheckedFile& file : earlier->files) {
        if (file.file.path == path) {
          return &file;
        }
      }
    }
    return nullptr;
  }

  void qualify_declarations(CheckedFile& file) const {
    const syntax::Tree& tree = file.tree;
    for (const syntax::TopStatement& statement : tree.top_statements) {
      if (tree[statement.root].kind != syntax::Kind::let) {
        continue;
      }
      const syntax::Node& name = tree[tree.child(statement.root, 0)];
      const Meaning value = file.names.meanings[tree.child(statement.root, 1)];
      if (name.kind == syntax::Kind::name_pattern && value.sense == Sense::module &&
          file.modules[value.index]) {
        qualify(file.declarations, name.text,
                generation_.file(file.modules[value.index]).declarations);
      }
    }
  }

  FileId load_module(const CheckedFile& importer, syntax::NodeId use) {
    const syntax::NodeId path = importer.tree.child(use, 1);
    const std::string_view name = importer.tree[path].text;
    std::expected<program::IndexedFile, std::string> found =
        std::unexpected("no files are known here");
    if (open_.size() > deepest_import) {
      found = std::unexpected(fmt::format("modules nest more than {} deep", deepest_import));
    } else if (request_.load_module) {
      found = request_.load_module(importer.file.path, name);
    }
    if (!found) {
      diagnostics_.push_back(
          diagnose(errors::module_unreadable, importer.tree, path,
                   fmt::format("cannot use `{}`: {}", excerpt(name, 200), found.error()),
                   "this module", "the path is taken from the folder of the file that uses it"));
      return {};
    }
    const auto known = by_path_.find(found->path);
    if (known == by_path_.end()) {
      return load(std::move(*found));
    }
    if (const auto start = std::ranges::find(open_, known->second); start != open_.end()) {
      report_cycle(importer, path, {start, open_.end()});
      return {};
    }
    return known->second;
  }

  void report_cycle(const CheckedFile& importer, syntax::NodeId path,
                    std::span<const FileId> circle) {
    std::string names;
    for (const FileId id : circle) {
      names += generation_.file(id).file.source->name() + " -> ";
    }
    names += generation_.file(circle.front()).file.source->name();
    diagnostics_.push_back(
        diagnose(errors::import_cycle, importer.tree, path,
                 "modules use one another in a circle: " + escape_controls(names),
                 "closes the circle", "move what they share into a module that uses none of them"));
  }

  void lay_out_bodies(FileId id) {
    CheckedFile& file = generation_.file(id);
    const std::vector<syntax::TopStatement>& statements = file.tree.top_statements;
    const bool shows_value =
        id.index == 0 && (request_.kind == UnitKind::command || request_.kind == UnitKind::session);
    file.body_of.resize(statements.size());
    file.first_body = BodyId(generation_.bodies.size());
    generation_.bodies.items.reserve(generation_.bodies.size() + statements.size());
    for (const Step& step : file.names.steps.at(file.tree.root.index)) {
      CheckedBody body{.file = id, .role = step.is_group ? BodyRole::group : BodyRole::statement};
      for (const std::uint32_t at : step.statements) {
        body.extent.add(statements[at]);
        body.damaged = body.damaged || statements[at].damaged;
        file.body_of[at] = BodyId(generation_.bodies.size());
      }
      if (!step.is_group && step.statements.front() + 1 == statements.size()) {
        body.role = shows_value ? BodyRole::shown : BodyRole::last;
      }
      generation_.bodies.add(std::move(body));
    }
    file.end_body = BodyId(generation_.bodies.size());
    for (const NameError& error : file.names.errors) {
      CheckedBody& body = generation_.bodies[file.body_of[error.statement]];
      body.misnamed = true;
      if (!body.damaged) {
        diagnostics_.push_back(error.diagnostic);
      }
    }
  }

  const Request& request_;
  const program::BuiltinCatalog& builtins_;
  Generation& generation_;
  std::vector<Diagnostic>& diagnostics_;
  std::unordered_map<std::string, FileId> by_path_;
  /// The chain of importers that leads to the file being loaded.
  std::vector<FileId> open_;
};

} // namespace

void load_files(const Request& request, const program::BuiltinCatalog& builtins,
                Generation& generation, std::vector<Diagnostic>& diagnostics) {
  FileLoader(request, builtins, generation, diagnostics).load(request.file);
}

} // namespace leat::check
