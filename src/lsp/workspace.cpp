#include "lsp/workspace.hpp"

#include "base/text.hpp"
#include "lsp/positions.hpp"
#include "shell/modules.hpp"
#include "shell/session.hpp"
#include "shell/shell.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <system_error>
#include <utility>

namespace leat::lsp {
namespace {

namespace fs = std::filesystem;

/// A search for scripts gives up past this many files and folders.
constexpr std::size_t most_entries = 200'000;

/// One spelling for each file, whether or not it has been saved yet.
std::string canonical_path(const fs::path& path) {
  std::error_code error;
  const fs::path resolved = fs::weakly_canonical(path, error);
  return error ? path.string() : resolved.string();
}

Analysis check_for_editor(check::Checker& checker, program::IndexedFile file,
                          check::ModuleLoader loader, const Analysis* earlier = nullptr) {
  return Analysis(checker.check({.file = std::move(file),
                                 .load_module = std::move(loader),
                                 .finalize = false,
                                 .index_for_editor = true,
                                 .earlier = earlier == nullptr ? nullptr : &earlier->index()}));
}

bool is_script(const fs::path& path) {
  if (path.has_extension()) {
    return path.extension() == ".leat";
  }
  std::array<char, 128> line{};
  std::ifstream(path).getline(line.data(), line.size());
  const std::string_view first(line.data());
  return first.starts_with("#!") && first.contains("leat");
}

/// Leaves out hidden folders, such as `.git`. Gives false if the search was cut short.
bool find_scripts(const std::string& folder, std::vector<std::string>& paths) {
  std::error_code error;
  fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied,
                                         error);
  if (error == std::errc::no_such_file_or_directory) {
    return true;
  }
  for (std::size_t count = 0; !error && entry != fs::end(entry); entry.increment(error)) {
    std::error_code broken_link;
    if (++count > most_entries) {
      return false;
    }
    if (entry->path().filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    }
    if (entry->is_regular_file(broken_link) && is_script(entry->path())) {
      paths.push_back(canonical_path(entry->path()));
    }
  }
  return !error;
}

} // namespace

Document::Document(const program::BuiltinCatalog& builtins, std::string its_uri)
    : uri(std::move(its_uri)), path(path_of_uri(uri)), checker_(builtins) {
  if (!path.empty()) {
    path = canonical_path(path);
  }
}

Workspace::Workspace(shell::Shell& shell) : shell_(shell) {}

void Workspace::add_folder(std::string path) {
  if (!path.empty()) {
    folders_.push_back(canonical_path(std::move(path)));
  }
}

void Workspace::set_text(const std::string& uri, std::string text, std::int64_t version) {
  Document& document = documents_.try_emplace(uri, shell_.session().builtins(), uri).first->second;
  document.version = version;
  document.source =
      std::make_shared<SourceFile>(document.path.empty() ? uri : document.path, std::move(text));
}

void Workspace::close(std::string_view uri) {
  if (const auto document = documents_.find(uri); document != documents_.end()) {
    documents_.erase(document);
  }
}

Document* Workspace::find(std::string_view uri) {
  const auto document = documents_.find(uri);
  return document == documents_.end() ? nullptr : &document->second;
}

const Document* Workspace::document_at(std::string_view path) const {
  const auto found = std::ranges::find_if(
      documents_, [&](const auto& entry) { return entry.second.path == path; });
  return found == documents_.end() ? nullptr : &found->second;
}

const Document* Workspace::document_of(const SourcePtr& source) const {
  const auto found = std::ranges::find_if(
      documents_, [&](const auto& entry) { return entry.second.source == source; });
  return found == documents_.end() ? nullptr : &found->second;
}

std::string Workspace::uri_of(const SourcePtr& source) const {
  const Document* document = document_of(source);
  return document != nullptr ? document->uri : uri_of_path(source->name());
}

/// Every text is named by its canonical path, which is how a location finds its URI.
Loaded Workspace::load(std::string_view importer, std::string_view name) const {
  const std::string path = canonical_path(fs::path(importer).parent_path() / name);
  if (const Document* document = document_at(path)) {
    return program::IndexedFile{document->source, path};
  }
  // Reading a pipe or a device could take for ever, or take the editor's own messages.
  if (std::error_code error; fs::is_other(path, error)) {
    return std::unexpected("it is not a regular file");
  }
  Loaded loaded = shell::read_source(shell_, path);
  if (loaded) {
    // An editor leaves a byte-order mark out of its buffer, and so out of its columns.
    const std::string& text = loaded->source->text();
    const std::size_t start = text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0;
    *loaded = {std::make_shared<SourceFile>(path, text.substr(start)), path};
  }
  return loaded;
}

bool Workspace::is_current(const Document& document) const {
  return document.analysis_ && document.analysis_->tree().file == document.source &&
         std::ranges::all_of(document.imports_, [&](const auto& import) {
           const Loaded now = load(import.importer, import.name);
           if (!now || !import.loaded) {
             return !now && !import.loaded;
           }
           const SourcePtr& before = import.loaded->source;
           return now->source == before ||
                  (document_of(now->source) == nullptr && now->path == import.loaded->path &&
                   now->source->text() == before->text());
         });
}

std::shared_ptr<const Analysis> Workspace::analyse(Document& document) {
  if (!is_current(document)) {
    const auto earlier = std::exchange(document.analysis_, nullptr);
    document.imports_.clear();
    const auto loader = [&](std::string_view importer, std::string_view name) {
      document.imports_.push_back({std::string(importer), std::string(name), load(importer, name)});
      return document.imports_.back().loaded;
    };
    document.analysis_ = std::make_shared<Analysis>(check_for_editor(
        document.checker_, {document.source, document.path}, loader, earlier.get()));
  }
  return document.analysis_;
}

Analysis Workspace::analyse_draft(Document& document, std::string text) {
  const auto source = std::make_shared<SourceFile>(document.source->name(), std::move(text));
  return check_for_editor(document.checker_, {source, document.path},
                          std::bind_front(&Workspace::load, this), document.analysis_.get());
}

Analysis Workspace::analyse_file(const program::IndexedFile& file, const Overlay& overlay) {
  const auto overlaid = [&](program::IndexedFile real) {
    if (const auto found = overlay.find(real.source->name()); found != overlay.end()) {
      real.source = found->second;
    }
    return real;
  };
  check::Checker checker(shell_.session().builtins());
  return check_for_editor(checker, overlaid(file),
                          [&](std::string_view importer, std::string_view name) {
                            const Loaded loaded = load(importer, name);
                            return loaded ? overlaid(*loaded) : loaded;
                          });
}

std::optional<std::vector<program::IndexedFile>> Workspace::find_importers(const std::string& path,
                                                                           std::string_view name) {
  std::vector<std::string> folders = folders_;
  if (std::ranges::none_of(folders,
                           [&](const auto& folder) { return path.starts_with(folder + '/'); })) {
    folders.push_back(fs::path(path).parent_path());
  }
  std::vector<std::string> paths;
  for (const std::string& folder : folders) {
    if (!find_scripts(folder, paths)) {
      return std::nullopt;
    }
  }
  std::ranges::sort(paths);
  paths.erase(std::ranges::unique(paths).begin(), paths.end());

  std::vector<program::IndexedFile> files;
  for (const auto& [uri, document] : documents_) {
    files.push_back({document.source, document.path});
  }
  for (const std::string& script : paths) {
    if (document_at(script) != nullptr) {
      continue;
    }
    Loaded loaded = load("", script);
    if (!loaded) {
      return std::nullopt;
    }
    files.push_back(std::move(*loaded));
  }
  std::erase_if(files, [&](const program::IndexedFile& file) {
    return !file.source->text().contains("use") || !file.source->text().contains(name);
  });
  return files;
}

} // namespace leat::lsp
