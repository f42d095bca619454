// One function for each request about a document.
#include "base/text.hpp"
#include "lsp/completion.hpp"
#include "lsp/hover.hpp"
#include "lsp/outline.hpp"
#include "lsp/problems.hpp"
#include "lsp/protocol.hpp"
#include "lsp/references.hpp"
#include "shell/session.hpp"
#include "shell/shell.hpp"
#include "syntax/formatter.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <memory>
#include <utility>

namespace leat::lsp {
namespace {

struct Query {
  Workspace& workspace;
  Document& document;
  const Analysis& analysis;
  const json::value& parameters;
  Places places;

  const LineMap& lines() { return places.lines(document.source); }

  std::uint32_t offset() { return lines().offset(position_member(parameters, "position")); }

  std::optional<Mention> mention() { return mention_at(analysis, offset()); }

  json::value range(Span span) { return places.range({document.source, span}); }
};

json::value markdown(std::string_view text) {
  return json::object{{"kind", "markdown"}, {"value", text}};
}

json::value answer_hover(Query& query) {
  const auto mention = query.mention();
  const std::string text =
      mention ? describe_mention(query.workspace.shell(), query.analysis, *mention) : "";
  if (!mention || text.empty()) {
    return nullptr;
  }
  return json::object{{"contents", markdown(text)}, {"range", query.range(mention->span)}};
}

/// The module whose `use` stands at the offset.
FileId module_at(const Analysis& analysis, std::uint32_t offset) {
  const syntax::TopStatement* statement = statement_at(analysis.tree(), offset);
  if (statement == nullptr) {
    return {};
  }
  for (std::size_t index = statement->first.index; index <= statement->root.index; ++index) {
    const syntax::Node& node = analysis.tree()[NodeId(index)];
    if (node.kind == Kind::call && node.span.begin <= offset && offset <= node.span.end) {
      return analysis.index().module_of(main_file, NodeId(index));
    }
  }
  return {};
}

json::value answer_definition(Query& query) {
  if (const auto mention = query.mention(); mention && mention->definition) {
    return query.places.location(query.analysis.locate(mention->definition));
  }
  const FileId module = module_at(query.analysis, query.offset());
  return module ? query.places.location({query.analysis.tree(module).file, {}}) : nullptr;
}

json::value answer_references(Query& query) {
  json::array found;
  const auto mention = query.mention();
  if (!mention || !mention->definition) {
    return found;
  }
  const json::value* context = find_member(query.parameters, "context");
  const json::value* wanted =
      context == nullptr ? nullptr : find_member(*context, "includeDeclaration");
  const bool with_definition = wanted == nullptr || *wanted != json::value(false);
  for (const Location& place :
       find_references(query.workspace, query.analysis, *mention, with_definition)) {
    found.push_back(query.places.location(place));
  }
  return found;
}

json::value answer_prepare_rename(Query& query) {
  const auto mention = query.mention();
  return mention && mention->definition ? query.range(mention->span) : nullptr;
}

json::value answer_rename(Query& query) {
  const auto mention = query.mention();
  if (!mention) {
    throw RequestError(ErrorNumber::request_failed, "there is no name here that can be renamed");
  }
  const std::string name = text_member(query.parameters, "newName");
  const auto places = plan_rename(query.workspace, query.analysis, *mention, name);
  if (!places) {
    throw RequestError(ErrorNumber::request_failed, places.error());
  }
  json::object changes;
  for (const Location& place : *places) {
    json::value& edits =
        changes.emplace(query.workspace.uri_of(place.file), json::array()).first->value();
    edits.get_array().push_back(query.places.edit(place, name));
  }
  return json::object{{"changes", std::move(changes)}};
}

json::value answer_completion(Query& query) {
  const auto [typed, items] = complete(query.workspace, query.document, query.offset());
  json::array written;
  for (const Completion& item : items) {
    json::object entry{
        {"label", item.label},
        {"kind", std::to_underlying(item.kind)},
        {"sortText", fmt::format("{:06}", written.size())},
        {"textEdit", query.places.edit({query.document.source, typed},
                                       item.spelling.empty() ? item.label : item.spelling)}};
    if (!item.detail.empty()) {
      entry["detail"] = item.detail;
    }
    if (!item.documentation.empty()) {
      entry["documentation"] = markdown(item.documentation);
    }
    written.emplace_back(std::move(entry));
  }
  return json::object{{"isIncomplete", false}, {"items", std::move(written)}};
}

json::value write_symbols(Query& query, const std::vector<Symbol>& symbols) {
  json::array written;
  for (const Symbol& symbol : symbols) {
    written.emplace_back(json::object{{"name", symbol.name},
                                      {"detail", symbol.detail},
                                      {"kind", std::to_underlying(symbol.kind)},
                                      {"range", query.range(symbol.statement)},
                                      {"selectionRange", query.range(symbol.name_span)},
                                      {"children", write_symbols(query, symbol.children)}});
  }
  return written;
}

json::value answer_symbols(Query& query) {
  return write_symbols(query, document_symbols(query.analysis));
}

json::value answer_inlay_hints(Query& query) {
  constexpr int type_hint = 1;
  json::array written;
  for (const auto& [offset, label] :
       type_hints(query.analysis, range_member(query.parameters, query.lines()))) {
    written.emplace_back(
        json::object{{"position", query.places.position(query.document.source, offset)},
                     {"label", label},
                     {"kind", type_hint}});
  }
  return written;
}

json::value answer_semantic_tokens(Query& query) {
  const LineMap& lines = query.lines();
  json::array numbers;
  Position previous;
  for (const ColouredSpan& token :
       colour_spans(query.analysis, query.workspace.shell().session().builtins())) {
    const Position start = lines.position(token.span.begin);
    numbers.emplace_back(start.line - previous.line);
    numbers.emplace_back(start.character - (start.line == previous.line ? previous.character : 0));
    numbers.emplace_back(lines.position(token.span.end).character - start.character);
    numbers.emplace_back(static_cast<int>(token.colour));
    numbers.emplace_back((token.is_declaration ? 1 : 0) + (token.is_builtin ? 2 : 0));
    previous = start;
  }
  return json::object{{"data", std::move(numbers)}};
}

json::value answer_formatting(Query& query) {
  const SourcePtr& source = query.document.source;
  const auto formatted = syntax::format(source);
  json::array edits;
  if (formatted && *formatted != source->text()) {
    edits.push_back(query.places.edit(
        {source, {0, static_cast<std::uint32_t>(source->text().size())}}, *formatted));
  }
  return edits;
}

json::value answer_code_actions(Query& query) {
  const Span range = range_member(query.parameters, query.lines());
  json::array actions;
  for (const Diagnostic& problem : find_problems(query.workspace.shell(), query.analysis)) {
    const Location& place = problem.labels.front().location;
    if (place.file != query.document.source || place.span.end < range.begin ||
        place.span.begin > range.end) {
      continue;
    }
    for (const Fix& fix : problem.fixes) {
      json::object changes;
      changes[query.document.uri].emplace_array().push_back(
          query.places.edit(place, fix.replacement));
      json::object action{{"title", fmt::format("Change to `{}`", excerpt(fix.replacement))},
                          {"kind", "quickfix"},
                          {"isPreferred", problem.fixes.size() == 1}};
      action["diagnostics"].emplace_array().push_back(query.places.diagnostic(problem));
      action["edit"].emplace_object()["changes"] = std::move(changes);
      actions.emplace_back(std::move(action));
    }
  }
  return actions;
}

struct Handler {
  std::string_view method;
  json::value (*answer)(Query& query);
};

constexpr std::array<Handler, 11> handlers{{
    {"textDocument/hover", answer_hover},
    {"textDocument/definition", answer_definition},
    {"textDocument/references", answer_references},
    {"textDocument/prepareRename", answer_prepare_rename},
    {"textDocument/rename", answer_rename},
    {"textDocument/completion", answer_completion},
    {"textDocument/documentSymbol", answer_symbols},
    {"textDocument/inlayHint", answer_inlay_hints},
    {"textDocument/semanticTokens/full", answer_semantic_tokens},
    {"textDocument/formatting", answer_formatting},
    {"textDocument/codeAction", answer_code_actions},
}};

} // namespace

json::value capabilities() {
  json::value offered = *parse_json(R"({
    "positionEncoding": "utf-16",
    "textDocumentSync": {"openClose": true, "change": 2, "save": true},
    "hoverProvider": true,
    "definitionProvider": true,
    "referencesProvider": true,
    "renameProvider": {"prepareProvider": true},
    "completionProvider": {"triggerCharacters": ["$", ".", "["]},
    "documentSymbolProvider": true,
    "inlayHintProvider": true,
    "semanticTokensProvider":
      {"full": true, "legend": {"tokenModifiers": ["declaration", "defaultLibrary"]}},
    "documentFormattingProvider": true,
    "codeActionProvider": {"codeActionKinds": ["quickfix"]}
  })");
  offered.at("semanticTokensProvider").at("legend").as_object()["tokenTypes"] =
      json::array(colour_names.begin(), colour_names.end());
  return offered;
}

json::value answer(Workspace& workspace, std::string_view method, const json::value& parameters) {
  const auto* handler = std::ranges::find(handlers, method, &Handler::method);
  if (handler == handlers.end()) {
    throw RequestError(ErrorNumber::method_not_found,
                       fmt::format("leat does not answer `{}`", excerpt(method)));
  }
  Document* document = workspace.find(text_member(member(parameters, "textDocument"), "uri"));
  if (document == nullptr) {
    return nullptr;
  }
  const std::shared_ptr<const Analysis> analysis = workspace.analyse(*document);
  Query query{workspace, *document, *analysis, parameters, Places(workspace)};
  return handler->answer(query);
}

} // namespace leat::lsp
