// Keeps the editor's diagnostics up to date, for open documents and the modules that they reach.
#pragma once

#include "base/json.hpp"
#include "lsp/transport.hpp"
#include "lsp/workspace.hpp"

#include <map>
#include <memory>
#include <string>

namespace leat::lsp {

class Publisher {
public:
  Publisher(Transport& transport, Workspace& workspace)
      : transport_(transport), workspace_(workspace) {}

  /// Checks each open document, and sends what differs from the last time.
  void publish();

  /// Makes the next `publish` look for problems again, even in a document that has not changed.
  void forget_analyses();

private:
  /// What was last sent for a document, and for the unopened modules that it reaches.
  struct Published {
    std::weak_ptr<const Analysis> analysis;
    std::map<std::string, json::array> modules;
  };

  void send_diagnostics(const std::string& uri, json::array diagnostics, const Document* document);
  void publish_document(Document& document, Published& published);
  void publish_modules();

  Transport& transport_;
  Workspace& workspace_;
  std::map<std::string, Published> published_;
  std::map<std::string, json::array> shown_in_modules_;
};

} // namespace leat::lsp
