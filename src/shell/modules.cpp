#include "shell/modules.hpp"

#include "base/text.hpp"
#include "shell/files.hpp"
#include "shell/input.hpp"
#include "shell/session.hpp"
#include "shell/shell.hpp"
#include "shell/unwinding.hpp"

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

Value Modules::run_once(Shell& shell, const std::string& key, const Value& block) {
  if (std::ranges::count(shell.context().loading_modules, key) > 0) {
    throw Failure(failures::module,
                  "use: this module is still being loaded, so the uses form a cycle",
                  "move what the modules share into another one");
  }
  std::unique_lock lock(mutex_);
  for (auto found = modules_.find(key); found != modules_.end(); found = modules_.find(key)) {
    const std::shared_ptr<Module> module = found->second;
    if (module->settled.is_set()) {
      return module->record;
    }
    lock.unlock();
    shell.wait(module->settled);
    lock.lock();
  }
  const auto module = modules_.emplace(key, std::make_shared<Module>()).first->second;
  lock.unlock();
  // A module that fails is forgotten, and runs again when it is next used.
  const AtExit settle([&] {
    const std::scoped_lock settling(mutex_);
    if (module->record.is_unit()) {
      modules_.erase(key);
    }
    module->settled.set();
  });
  const Shell::Restore undo(shell, &Context::loading_modules);
  shell.change_context().loading_modules.push_back(key);
  Value record = shell.machine().apply(block);
  share(record);
  module->record = record;
  return record;
}

std::vector<std::pair<std::string, Value>> Modules::finished() const {
  const std::scoped_lock lock(mutex_);
  std::vector<std::pair<std::string, Value>> records;
  for (const auto& [key, module] : modules_) {
    if (module->settled.is_set()) {
      records.emplace_back(key, module->record);
    }
  }
  return records;
}

void Modules::insert(const std::string& key, Value record) {
  share(record);
  const auto module = std::make_shared<Module>();
  module->record = std::move(record);
  module->settled.set();
  const std::scoped_lock lock(mutex_);
  modules_.emplace(key, module);
}

} // namespace leat::shell
