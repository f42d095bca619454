// The documents that the editor has open, over the files on disk. Nothing here runs a script.
#pragma once

#include "check/checker.hpp"
#include "lsp/analysis.hpp"

#include <cstdint>
#include <expected>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace leat::shell {
class Shell;
}

namespace leat::lsp {

using Loaded = std::expected<program::IndexedFile, std::string>;

/// Texts to check in place of the real ones, by path.
using Overlay = std::map<std::string, SourcePtr, std::less<>>;

class Document {
public:
  Document(const program::BuiltinCatalog& builtins, std::string its_uri);

  std::string uri;
  /// Canonical, or empty for a buffer that has no file.
  std::string path;
  std::int64_t version = 0;
  SourcePtr source;

private:
  friend class Workspace;

  /// What a `use` gave when the document was last checked.
  struct Import {
    std::string importer;
    std::string name;
    Loaded loaded;
  };

  check::Checker checker_;
  std::shared_ptr<const Analysis> analysis_;
  std::vector<Import> imports_;
};

class Workspace {
public:
  explicit Workspace(shell::Shell& shell);

  shell::Shell& shell() const { return shell_; }

  void add_folder(std::string path);

  /// Opens the document if it is not open.
  void set_text(const std::string& uri, std::string text, std::int64_t version);
  void close(std::string_view uri);

  /// Null unless it is open.
  Document* find(std::string_view uri);

  /// The open document whose text this is, or null.
  const Document* document_of(const SourcePtr& source) const;

  std::map<std::string, Document, std::less<>>& documents() { return documents_; }

  /// The URI that the editor knows a checked text by.
  std::string uri_of(const SourcePtr& source) const;

  /// The check of the document's present text, against the present text of all that it imports.
  /// It is the same object for as long as none of those changes.
  std::shared_ptr<const Analysis> analyse(Document& document);

  /// Checks a text that the document might have, reusing the bodies that it shares with it.
  Analysis analyse_draft(Document& document, std::string text);

  /// Checks any file, open or not, with nothing kept.
  Analysis analyse_file(const program::IndexedFile& file, const Overlay& overlay = {});

  /// The open documents, and the scripts in the editor's folders or else beside `path`, whose text
  /// has both `use` and `name`. Nothing if some of those could not be searched.
  std::optional<std::vector<program::IndexedFile>> find_importers(const std::string& path,
                                                                  std::string_view name);

private:
  Loaded load(std::string_view importer, std::string_view name) const;
  const Document* document_at(std::string_view path) const;
  bool is_current(const Document& document) const;

  shell::Shell& shell_;
  std::map<std::string, Document, std::less<>> documents_;
  std::vector<std::string> folders_;
};

} // namespace leat::lsp
