#include "lsp/publisher.hpp"

#include "check/integrity.hpp"
#include "lsp/problems.hpp"
#include "lsp/protocol.hpp"

#include <fmt/core.h>

#include <utility>

namespace leat::lsp {

void Publisher::publish() {
  std::erase_if(published_, [&](const auto& entry) {
    const bool is_closed = workspace_.find(entry.first) == nullptr;
    if (is_closed) {
      send_diagnostics(entry.first, {}, nullptr);
    }
    return is_closed;
  });
  for (auto& [uri, document] : workspace_.documents()) {
    try {
      publish_document(document, published_[uri]);
    } catch (const check::IntegrityFailure& failure) {
      log_error(transport_,
                fmt::format("a fault in leat's checker, on {}: {}", uri, failure.what()));
      send_diagnostics(uri, {}, &document);
    }
  }
  publish_modules();
}

void Publisher::forget_analyses() {
  for (auto& [uri, published] : published_) {
    published.analysis.reset();
  }
}

void Publisher::send_diagnostics(const std::string& uri, json::array diagnostics,
                                 const Document* document) {
  json::object parameters;
  parameters["uri"] = uri;
  parameters["diagnostics"] = std::move(diagnostics);
  if (document != nullptr) {
    parameters["version"] = document->version;
  }
  notify(transport_, "textDocument/publishDiagnostics", std::move(parameters));
}

void Publisher::publish_document(Document& document, Published& published) {
  const auto analysis = workspace_.analyse(document);
  if (published.analysis.lock() == analysis) {
    return;
  }
  published = {analysis, {}};
  Places places(workspace_);
  json::array own;
  for (const Diagnostic& problem : find_problems(workspace_.shell(), *analysis)) {
    const SourcePtr& file = problem.labels.front().location.file;
    if (file == document.source) {
      own.push_back(places.diagnostic(problem));
    } else if (workspace_.document_of(file) == nullptr) {
      published.modules[workspace_.uri_of(file)].push_back(places.diagnostic(problem));
    }
  }
  send_diagnostics(document.uri, std::move(own), &document);
}

/// A module that is not open shows what the first of its importers found in it.
void Publisher::publish_modules() {
  std::map<std::string, json::array> modules;
  for (const auto& [uri, published] : published_) {
    modules.insert(published.modules.begin(), published.modules.end());
  }
  for (const auto& [uri, diagnostics] : shown_in_modules_) {
    if (!modules.contains(uri) && workspace_.find(uri) == nullptr) {
      send_diagnostics(uri, {}, nullptr);
    }
  }
  for (const auto& [uri, diagnostics] : modules) {
    if (shown_in_modules_[uri] != diagnostics) {
      send_diagnostics(uri, diagnostics, nullptr);
    }
  }
  shown_in_modules_ = std::move(modules);
}

} // namespace leat::lsp
