// The Model Context Protocol: JSON-RPC messages, one a line.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace boost::json {
class object;
class value;
} // namespace boost::json

namespace leat::mcp {

class Host;

/// It writes to the standard output, and nothing else in the server may.
class Protocol {
public:
  explicit Protocol(Host& host) : host_(host) {}

  /// Takes bytes of the standard input, and acts on each whole line. No bytes mark the end.
  void receive(std::string_view bytes);

  bool has_open_calls() const { return !open_calls_.empty(); }

private:
  void receive_line(std::string_view line);
  void receive_request(const boost::json::value& id, std::string_view method,
                       const boost::json::object& parameters);
  void call_tool(const boost::json::value& id, const boost::json::object& parameters);
  void cancel_call(const boost::json::object& parameters);

  Host& host_;
  std::string line_;
  bool is_skipping_line_ = false;
  /// From each unanswered call's ticket to the JSON text of its id.
  std::map<std::uint64_t, std::string> open_calls_;
  std::uint64_t tickets_ = 0;
};

} // namespace leat::mcp
