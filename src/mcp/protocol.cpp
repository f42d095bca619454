#include "mcp/protocol.hpp"

#include "base/json.hpp"
#include "base/text.hpp"
#include "mcp/host.hpp"
#include "mcp/tools.hpp"
#include "os/descriptor.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <utility>

namespace leat::mcp {
namespace {

constexpr std::size_t line_limit = std::size_t{64} << 20U;

/// The latest first.
constexpr auto protocol_versions =
    std::to_array<std::string_view>({"2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"});

enum class RpcError : std::int16_t {
  parse = -32700,
  invalid_request = -32600,
  method_not_found = -32601,
  invalid_parameters = -32602,
};

/// If the client has gone, the server's loop finds that out.
void respond(const json::value& id, std::string_view member, json::object content) {
  json::object response{{"jsonrpc", "2.0"}, {"id", id}};
  response[member] = std::move(content);
  static_cast<void>(os::write_all(STDOUT_FILENO, json_text(response) + '\n'));
}

void respond_with_error(const json::value& id, RpcError code, std::string_view message) {
  respond(id, "error", {{"code", std::to_underlying(code)}, {"message", message}});
}

std::optional<std::string_view> text_at(const json::object& object, std::string_view key) {
  const json::value* member = object.if_contains(key);
  if (member == nullptr || !member->is_string()) {
    return std::nullopt;
  }
  return member->get_string().subview();
}

/// An empty object stands for one that is missing.
json::object object_at(const json::object& object, std::string_view key) {
  const json::value* member = object.if_contains(key);
  return member != nullptr && member->is_object() ? member->get_object() : json::object();
}

json::object initialize(const json::object& parameters) {
  const auto* agreed = std::ranges::find(protocol_versions, text_at(parameters, "protocolVersion"));
  json::object result;
  result["protocolVersion"] =
      agreed == protocol_versions.end() ? protocol_versions.front() : *agreed;
  result["capabilities"].emplace_object()["tools"].emplace_object();
  result["serverInfo"] = json::object{{"name", "leat"}, {"version", LEAT_VERSION}};
  return result;
}

Failure bad_tool_argument(std::string message) {
  return {failures::bad_argument, std::move(message),
          "the arguments are `source` (text), and for `run` also `session` (text) and `timeout` "
          "(seconds)"};
}

/// Clients send `null` for an argument that they leave out.
const json::value* given(const json::object& arguments, std::string_view name) {
  const json::value* argument = arguments.if_contains(name);
  return argument == nullptr || argument->is_null() ? nullptr : argument;
}

Run run_from(const json::object& arguments, const Settings& settings) {
  const std::optional<std::string_view> source = text_at(arguments, "source");
  if (!source) {
    throw bad_tool_argument("the call needs `source`, as text");
  }
  Run run{.source = std::string(*source), .timeout_seconds = settings.timeout_seconds};
  if (const json::value* timeout = given(arguments, "timeout")) {
    run.timeout_seconds = timeout->is_number() ? timeout->to_number<double>() : 0;
    if (run.timeout_seconds <= 0) {
      throw bad_tool_argument("`timeout` must be a number of seconds, above 0");
    }
  }
  return run;
}

std::string session_from(const json::object& arguments) {
  if (const json::value* session = given(arguments, "session");
      session != nullptr && !session->is_string()) {
    throw bad_tool_argument("`session` must be text");
  }
  const std::string_view name = text_at(arguments, "session").value_or("");
  return std::string(name.empty() ? default_session : name);
}

} // namespace

void Protocol::receive(std::string_view bytes) {
  if (bytes.empty()) {
    receive_line(std::exchange(line_, {}));
  }
  while (!bytes.empty()) {
    const std::size_t end = std::min(bytes.find('\n'), bytes.size());
    if (!is_skipping_line_) {
      line_ += bytes.substr(0, end);
    }
    if (line_.size() > line_limit) {
      respond_with_error(nullptr, RpcError::invalid_request, "a message may take at most 64 MiB");
      line_ = {};
      is_skipping_line_ = true;
    }
    if (end == bytes.size()) {
      return;
    }
    receive_line(std::exchange(line_, {}));
    is_skipping_line_ = false;
    bytes.remove_prefix(end + 1);
  }
}

void Protocol::receive_line(std::string_view line) {
  if (line.find_first_not_of(" \t\r") == std::string_view::npos) {
    return;
  }
  const auto parsed = parse_json(line);
  if (!parsed) {
    respond_with_error(nullptr, RpcError::parse, "the line is not JSON: " + parsed.error());
    return;
  }
  const json::object* message = parsed->if_object();
  if (message == nullptr) {
    respond_with_error(nullptr, RpcError::invalid_request, "a message is one JSON object");
    return;
  }
  const json::value* id = message->if_contains("id");
  const std::optional<std::string_view> method = text_at(*message, "method");
  if (method && id != nullptr) {
    receive_request(*id, *method, object_at(*message, "params"));
  } else if (method == "notifications/cancelled") {
    cancel_call(object_at(*message, "params"));
  } else if (!method && !message->contains("result") && !message->contains("error")) {
    respond_with_error(id == nullptr ? json::value() : *id, RpcError::invalid_request,
                       "a request needs a `method`");
  }
}

void Protocol::receive_request(const json::value& id, std::string_view method,
                               const json::object& parameters) {
  if (method == "initialize") {
    respond(id, "result", initialize(parameters));
  } else if (method == "ping") {
    respond(id, "result", {});
  } else if (method == "tools/list") {
    json::object result;
    result["tools"] = list_tools(host_.settings());
    respond(id, "result", std::move(result));
  } else if (method == "tools/call") {
    call_tool(id, parameters);
  } else {
    respond_with_error(id, RpcError::method_not_found,
                       fmt::format("there is no method `{}`", excerpt(method)));
  }
}

void Protocol::call_tool(const json::value& id, const json::object& parameters) {
  const std::string_view name = text_at(parameters, "name").value_or("");
  if (name != "run" && name != "check") {
    respond_with_error(
        id, RpcError::invalid_parameters,
        fmt::format("there is no tool `{}`; the tools are `run` and `check`", excerpt(name)));
    return;
  }
  const std::uint64_t ticket = ++tickets_;
  open_calls_.emplace(ticket, json_text(id));
  // A call that the client has cancelled gets no response.
  const auto on_end = [this, id, ticket](const RunReport& report) {
    if (open_calls_.erase(ticket) > 0) {
      respond(id, "result", tool_result(report, host_.settings()));
    }
  };
  try {
    const json::object arguments = object_at(parameters, "arguments");
    Run run = run_from(arguments, host_.settings());
    run.ticket = ticket;
    run.check_only = name == "check";
    run.on_end = on_end;
    host_.session(session_from(arguments)).enqueue(std::move(run));
  } catch (const Failure& failure) {
    on_end({.status = 2, .diagnostics = {failure.diagnostic}});
  }
}

void Protocol::cancel_call(const json::object& parameters) {
  if (const json::value* id = parameters.if_contains("requestId")) {
    const std::string text = json_text(*id);
    const auto call =
        std::ranges::find_if(open_calls_, [&](const auto& open) { return open.second == text; });
    if (call != open_calls_.end()) {
      host_.cancel_run(open_calls_.extract(call).key());
    }
  }
}

} // namespace leat::mcp
