// The protocol's JSON for places and diagnostics, and the requests that the server answers.
#pragma once

#include "base/diagnostic.hpp"
#include "base/json.hpp"
#include "lsp/positions.hpp"
#include "lsp/transport.hpp"
#include "lsp/workspace.hpp"

#include <cstdint>
#include <map>
#include <stdexcept>
#include <string>
#include <string_view>

namespace leat::lsp {

/// The values are the protocol's.
enum class ErrorNumber : std::int32_t {
  parse_error = -32700,
  invalid_request = -32600,
  method_not_found = -32601,
  invalid_parameters = -32602,
  internal_error = -32603,
  not_initialised = -32002,
  /// The request is valid, and is declined.
  request_failed = -32803,
};

class RequestError : public std::runtime_error {
public:
  RequestError(ErrorNumber its_number, const std::string& message)
      : std::runtime_error(message), number(its_number) {}

  ErrorNumber number;
};

/// Null if the value is no object, or lacks the member, or has `null` there.
const json::value* find_member(const json::value& object, std::string_view name);

/// These throw a `RequestError` if the member is missing or of another type.
const json::value& member(const json::value& object, std::string_view name);
std::string text_member(const json::value& object, std::string_view name);
Position position_member(const json::value& object, std::string_view name);
Span range_member(const json::value& object, const LineMap& lines);

void send_message(Transport& transport, json::object message);
void notify(Transport& transport, std::string_view method, json::object parameters);
void log_error(Transport& transport, std::string_view message);

/// Writes places for one message, mapping each file's lines once.
class Places {
public:
  explicit Places(const Workspace& workspace) : workspace_(workspace) {}

  const LineMap& lines(const SourcePtr& file);
  json::value position(const SourcePtr& file, std::uint32_t offset);
  json::value range(const Location& location);
  json::value location(const Location& location);
  json::value edit(const Location& location, std::string_view text);
  json::value diagnostic(const Diagnostic& diagnostic);

private:
  const Workspace& workspace_;
  std::map<SourcePtr, LineMap> lines_;
};

json::value capabilities();

/// Answers a request about a document.
json::value answer(Workspace& workspace, std::string_view method, const json::value& parameters);

} // namespace leat::lsp
