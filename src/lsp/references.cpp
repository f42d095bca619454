#include "lsp/references.hpp"

#include "base/text.hpp"
#include "syntax/spelling.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <iterator>
#include <memory>
#include <optional>
#include <tuple>
#include <utility>

namespace leat::lsp {
namespace {

/// The checks that between them cover every file which could mention a definition.
class Search {
public:
  Search(Workspace& workspace, const Analysis& analysis, const Mention& mention)
      : name_(mention.name), node_(mention.definition.node),
        path_(analysis.index().file(mention.definition.file).path), analyses_{&analysis},
        is_shared_(is_visible_to_importers(analysis, mention.definition)) {
    if (!is_shared_) {
      return;
    }
    const auto importers = workspace.find_importers(path_, name_);
    is_complete_ = importers.has_value();
    for (const auto& file : importers.value_or(std::vector<program::IndexedFile>())) {
      if (file.source != analysis.tree().file) {
        analyses_.push_back(&others_.emplace_back(workspace.analyse_file(file)));
      }
    }
  }

  std::vector<Location> locations(bool with_definition) const {
    std::vector<Location> found;
    for (const Analysis* analysis : analyses_) {
      const Cursor definition{analysis->find_file(path_), node_};
      for (const Mention& mention : all_mentions(*analysis)) {
        if (mention.definition == definition && (with_definition || mention.at != definition)) {
          found.push_back({analysis->tree(mention.at.file).file, mention.span});
        }
      }
    }
    const auto key = [](const Location& place) {
      return std::tie(place.file->name(), place.span.begin);
    };
    std::ranges::sort(found, {}, key);
    found.erase(std::ranges::unique(found, {}, key).begin(), found.end());
    return found;
  }

  /// Why a mention might have been missed.
  std::optional<std::string> find_gap() const {
    if (!is_complete_) {
      return "not every script in the workspace could be searched for it";
    }
    for (const Analysis* analysis : analyses_) {
      const bool is_reached = static_cast<bool>(analysis->find_file(path_));
      if (analysis->has_errors() && (is_reached || !analysis->tree().diagnostics.empty())) {
        return fmt::format("{} has errors, which may hide a use of it; mend them first",
                           analysis->tree().file->name());
      }
      if (!is_shared_ || !may_hide_module(*analysis)) {
        continue;
      }
      for (const Mention& mention : all_mentions(*analysis)) {
        if (!mention.definition && (*analysis)[mention.at].kind == Kind::label &&
            owner_of(*analysis, mention.at)) {
          const Location place = analysis->locate(mention.at);
          return fmt::format("{}:{} may read it from a module that is passed around or loaded by a "
                             "computed path",
                             place.file->name(), place.line());
        }
      }
    }
    return std::nullopt;
  }

  /// Checks the edited texts. Each name in them must mean what it did.
  std::optional<std::string> find_change(Workspace& workspace, const Overlay& edited,
                                         std::string_view new_name) const {
    for (const Analysis* before : analyses_) {
      if (!before->find_file(path_)) {
        continue;
      }
      const Analysis after = workspace.analyse_file(before->index().file(main_file), edited);
      if (after.has_errors()) {
        return fmt::format("{} would be refused: {}", after.tree().file->name(),
                           after.result().diagnostics.front().message);
      }
      if (!same_meanings(*before, after, new_name)) {
        return fmt::format("`{}` already means something else in {}", new_name,
                           after.tree().file->name());
      }
    }
    return std::nullopt;
  }

private:
  std::vector<Mention> all_mentions(const Analysis& analysis) const {
    std::vector<Mention> found;
    for (std::size_t file = 0; file < analysis.index().file_count(); ++file) {
      std::ranges::copy(mentions_named(analysis, FileId(file), name_), std::back_inserter(found));
    }
    return found;
  }

  /// Whether the defining module could reach a place where its members are just fields.
  bool may_hide_module(const Analysis& analysis) const {
    const FileId module = analysis.find_file(path_);
    for (std::size_t file = 0; file < analysis.index().file_count(); ++file) {
      for (std::size_t node = 0; node < analysis.tree(FileId(file)).nodes.size(); ++node) {
        const Cursor cursor{FileId(file), NodeId(node)};
        if (is_computed_use(analysis, cursor) || (module && escapes(analysis, cursor, module))) {
          return true;
        }
      }
    }
    return false;
  }

  static bool is_computed_use(const Analysis& analysis, Cursor head) {
    return analysis[head].kind == Kind::command_name && analysis[head].text == "use" &&
           !analysis.index().module_of(head.file, analysis.parent(head).node);
  }

  static bool escapes(const Analysis& analysis, Cursor value, FileId module) {
    const Kind kind = analysis[value].kind;
    if (kind != Kind::variable && kind != Kind::call && kind != Kind::force &&
        kind != Kind::index && kind != Kind::member) {
      return false;
    }
    const Kind role = analysis.parent_kind(value);
    return role != Kind::let && role != Kind::index && role != Kind::member &&
           module_behind(analysis, value) == module;
  }

  bool same_meanings(const Analysis& before, const Analysis& after,
                     std::string_view new_name) const {
    for (std::size_t index = 0; index < before.index().file_count(); ++index) {
      const FileId file(index);
      if (index >= after.index().file_count() ||
          !std::ranges::equal(before.tree(file).nodes, after.tree(file).nodes, {},
                              &syntax::Node::kind, &syntax::Node::kind)) {
        return false;
      }
      for (const std::string_view name : {name_, new_name}) {
        for (const Mention& mention : mentions_named(before, file, name)) {
          if (!std::ranges::equal(mentions_in(before, mention.at), mentions_in(after, mention.at),
                                  {}, &Mention::definition, &Mention::definition)) {
            return false;
          }
        }
      }
    }
    return true;
  }

  std::string_view name_;
  NodeId node_;
  std::string path_;
  std::vector<const Analysis*> analyses_;
  std::deque<Analysis> others_;
  bool is_shared_;
  bool is_complete_ = true;
};

/// The places are in order, so each file is written once from start to end.
Overlay apply_edits(const std::vector<Location>& places, std::string_view new_name) {
  Overlay edited;
  for (auto place = places.begin(); place != places.end();) {
    const SourcePtr file = place->file;
    std::string text;
    std::uint32_t copied = 0;
    for (; place != places.end() && place->file->name() == file->name(); ++place) {
      text += file->text({copied, place->span.begin});
      text += new_name;
      copied = place->span.end;
    }
    text += file->text().substr(copied);
    edited[file->name()] = std::make_shared<SourceFile>(file->name(), std::move(text));
  }
  return edited;
}

} // namespace

std::vector<Location> find_references(Workspace& workspace, const Analysis& analysis,
                                      const Mention& mention, bool with_definition) {
  return Search(workspace, analysis, mention).locations(with_definition);
}

std::expected<std::vector<Location>, std::string> plan_rename(Workspace& workspace,
                                                              const Analysis& analysis,
                                                              const Mention& mention,
                                                              std::string_view new_name) {
  const auto decline = [&](std::string_view reason) {
    return std::unexpected(fmt::format("cannot rename `{}`: {}", excerpt(mention.name), reason));
  };
  if (!mention.definition) {
    return decline("only bindings, types, effects and operations that a script defines can be");
  }
  if (!syntax::is_name(new_name) || syntax::is_reserved(new_name)) {
    return decline(fmt::format("`{}` cannot be a name", excerpt(new_name)));
  }
  const Search search(workspace, analysis, mention);
  if (const auto gap = search.find_gap()) {
    return decline(*gap);
  }
  std::vector<Location> places = search.locations(true);
  if (const auto change = search.find_change(workspace, apply_edits(places, new_name), new_name)) {
    return decline(*change);
  }
  return places;
}

} // namespace leat::lsp
