#include "shell/modules.hpp"

#include "base/text.hpp"
#include "shell/files.hpp"
#include "shell/input.hpp"
#include "shell/session.hpp"
#include "shell/shell.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

namespace leat::shell {

namespace {

std::string read_text(Shell& shell, std::shared_ptr<Source> source) {
  Input input(shell, std::move(source));
  return std::string(input.read_all().as_text());
}

program::IndexedFile read_file(Shell& shell, std::string_view path, os::Descriptor file) {
  std::string text = read_text(
      shell, std::make_shared<Source>(std::move(file), '`' + escape_controls(path) + '`'));
  const std::filesystem::path folder = path.starts_with('/') ? "" : shell.context().folder->path();
  // A pipe has no path of its own.
  std::error_code has_none;
  const auto resolved = std::filesystem::canonical(folder / path, has_none);
  return {.source = std::make_shared<SourceFile>(std::string(path), std::move(text)),
          .path = has_none ? std::string(path) : resolved.string()};
}

/// A module is called by its path from the working folder, if it lies beneath that.
std::string module_name(Shell& shell, const std::string& path) {
  const std::string folder = shell.context().folder->path() + '/';
  return folder.size() > 1 && path.starts_with(folder) ? path.substr(folder.size()) : path;
}

std::expected<program::IndexedFile, std::string>
load_module(Shell& shell, std::string_view importer, std::string_view name) {
  const std::filesystem::path path = std::filesystem::path(importer).parent_path() / name;
  auto file = read_source(shell, path.string());
  if (file) {
    file->source =
        std::make_shared<SourceFile>(module_name(shell, file->path), file->source->text());
  }
  return file;
}

Failure export_refusal(const vm::Call& call, std::string_view name,
                       const check::ExportMismatch& mismatch) {
  const program::SourceIndex& index = call.unit().index;
  const Location use = mismatch.use ? index.locate(index.uses[mismatch.use]) : Location();
  const std::string user = use.file ? fmt::format("line {}", use.line()) : "the script";
  Failure failure(
      failures::refused,
      fmt::format("use: {} of `{}` {}, but {} {}",
                  mismatch.pointer.empty() ? "the record" : escape_controls(mismatch.pointer),
                  excerpt(name), mismatch.found, user,
                  mismatch.needed.empty() ? "reads it" : "uses it as " + mismatch.needed),
      mismatch.near_name.empty() ? "`leat check --types FILE` shows what a module offers"
                                 : fmt::format("did you mean `{}`?", mismatch.near_name));
  failure.diagnostic.labels.push_back({.location = call.location(), .text = "loaded here"});
  if (use.file) {
    failure.diagnostic.labels.push_back({.location = use, .text = "used here"});
  }
  return failure;
}

/// The module's first error, shown against its own text.
Failure module_refusal(const vm::Call& call, std::string_view name,
                       const std::vector<Diagnostic>& diagnostics) {
  const Diagnostic& first = diagnostics.at(0);
  Failure failure(
      failures::module,
      fmt::format("use: `{}` is refused: {} ({})", excerpt(name), first.message, first.code),
      first.hint);
  failure.diagnostic.labels.push_back({.location = call.location(), .text = "loaded here"});
  std::ranges::copy(first.labels, std::back_inserter(failure.diagnostic.labels));
  return failure;
}

} // namespace

program::IndexedFile open_script(Shell& shell, std::string_view path) {
  if (path == "-") {
    return {.source = std::make_shared<SourceFile>("<stdin>",
                                                   read_text(shell, shell.scope().streams.input))};
  }
  return read_file(shell, path, open_file(shell, path, O_RDONLY));
}

std::expected<program::IndexedFile, std::string> read_source(Shell& shell, std::string_view path) {
  try {
    auto file = try_open_file(shell, path, O_RDONLY);
    if (!file) {
      return std::unexpected(shell.context().folder->has_lost(path)
                                 ? std::string(folder_is_deleted)
                                 : os::describe_error(file.error()));
    }
    return read_file(shell, path, std::move(*file));
  } catch (const Failure& failure) {
    return std::unexpected(failure.diagnostic.message);
  }
}

check::ModuleLoader module_loader(Shell& shell) {
  return [&shell](std::string_view importer, std::string_view name) {
    return load_module(shell, importer, name);
  };
}

const std::string& script_path(const vm::Call& call) {
  static const std::string none;
  const program::SourceIndex& index = call.unit().index;
  const program::FileId file = index.nodes[call.node()].file;
  return file ? index.files[file].path : none;
}

Value use_module(vm::Call& call, std::string_view name) {
  Shell& shell = Shell::of(call);
  Session& session = shell.session();
  auto file = load_module(shell, script_path(call), name);
  if (!file) {
    throw Failure(failures::module,
                  fmt::format("use: cannot read `{}`: {}", excerpt(name), file.error()),
                  "a relative path starts at the folder of the script that uses it");
  }
  check::Request request = session.request(shell, std::move(*file), check::UnitKind::module);
  request.expected_exports = &call.site();
  const check::Result checked = check::Checker(session.builtins()).check(request);
  if (checked.export_mismatch) {
    throw export_refusal(call, name, *checked.export_mismatch);
  }
  if (!checked.unit) {
    throw module_refusal(call, name, checked.diagnostics);
  }
  return call.machine().run(vm::compile(checked.unit, session.builtins(), request.optimise));
}

} // namespace leat::shell
