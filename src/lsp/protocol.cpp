#include "lsp/protocol.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace leat::lsp {
namespace {

RequestError bad_member(std::string_view name, std::string_view wanted) {
  return {ErrorNumber::invalid_parameters, fmt::format("`{}` must be {}", name, wanted)};
}

std::uint32_t count_member(const json::value& object, std::string_view name) {
  json::error_code error;
  const auto count = member(object, name).to_number<std::uint64_t>(error);
  if (error) {
    throw bad_member(name, "a whole number from 0");
  }
  return static_cast<std::uint32_t>(std::min<std::uint64_t>(count, UINT32_MAX));
}

} // namespace

const json::value* find_member(const json::value& object, std::string_view name) {
  const json::value* found = object.is_object() ? object.get_object().if_contains(name) : nullptr;
  return found == nullptr || found->is_null() ? nullptr : found;
}

const json::value& member(const json::value& object, std::string_view name) {
  const json::value* found = find_member(object, name);
  if (found == nullptr) {
    throw bad_member(name, "given");
  }
  return *found;
}

std::string text_member(const json::value& object, std::string_view name) {
  const json::string* text = member(object, name).if_string();
  if (text == nullptr) {
    throw bad_member(name, "a string");
  }
  return {text->data(), text->size()};
}

Position position_member(const json::value& object, std::string_view name) {
  const json::value& position = member(object, name);
  return {count_member(position, "line"), count_member(position, "character")};
}

Span range_member(const json::value& object, const LineMap& lines) {
  const json::value& range = member(object, "range");
  const Span span{lines.offset(position_member(range, "start")),
                  lines.offset(position_member(range, "end"))};
  if (span.end < span.begin) {
    throw bad_member("end", "at or after `start`");
  }
  return span;
}

void send_message(Transport& transport, json::object message) {
  message["jsonrpc"] = "2.0";
  transport.send(json_text(std::move(message)));
}

void notify(Transport& transport, std::string_view method, json::object parameters) {
  json::object message;
  message["method"] = method;
  message["params"] = std::move(parameters);
  send_message(transport, std::move(message));
}

void log_error(Transport& transport, std::string_view message) {
  notify(transport, "window/logMessage", {{"type", 1}, {"message", message}});
}

const LineMap& Places::lines(const SourcePtr& file) {
  return lines_.try_emplace(file, file->text()).first->second;
}

json::value Places::position(const SourcePtr& file, std::uint32_t offset) {
  const auto [line, character] = lines(file).position(offset);
  return json::object{{"line", line}, {"character", character}};
}

json::value Places::range(const Location& location) {
  return json::object{{"start", position(location.file, location.span.begin)},
                      {"end", position(location.file, location.span.end)}};
}

json::value Places::location(const Location& location) {
  return json::object{{"uri", workspace_.uri_of(location.file)}, {"range", range(location)}};
}

json::value Places::edit(const Location& location, std::string_view text) {
  return json::object{{"range", range(location)}, {"newText", text}};
}

json::value Places::diagnostic(const Diagnostic& diagnostic) {
  const Label& primary = diagnostic.labels.front();
  json::array related;
  for (const Label& label : std::span(diagnostic.labels).subspan(1)) {
    related.emplace_back(json::object{{"location", location(label.location)},
                                      {"message", label.text.empty() ? "here" : label.text}});
  }
  std::string message = diagnostic.message;
  message += primary.text.empty() ? "" : "\n" + primary.text;
  message += diagnostic.hint.empty() ? "" : "\nhint: " + diagnostic.hint;
  json::object written{{"range", range(primary.location)},
                       {"severity", diagnostic.severity == Severity::error ? 1 : 2},
                       {"code", diagnostic.code},
                       {"source", "leat"},
                       {"message", message}};
  if (!related.empty()) {
    written["relatedInformation"] = std::move(related);
  }
  return written;
}

} // namespace leat::lsp
