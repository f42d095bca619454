// The server's sessions, by name, and the private folders that they work in.
#pragma once

#include "mcp/agent_session.hpp"

#include <poll.h>

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace leat::mcp {

inline constexpr std::string_view default_session = "main";

class Host {
public:
  /// Throws a `Failure` if the settings cannot be met.
  Host(const vm::BuiltinTable& builtins, const Settings& settings);
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;
  ~Host();

  const Settings& settings() const { return services_.settings; }

  /// The session of this name, which is opened if the name is new. Throws a `Failure`, also for an
  /// agent that was cancelled: what was meant for it must not run under a wider grant.
  AgentSession& session(const std::string& name);

  void cancel_run(std::uint64_t ticket);

  // For `agents`. These throw a `Failure`.

  void start_child(AgentSession& parent, const std::string& name, wire::Seed seed);
  std::shared_ptr<AgentSession> child_of(const AgentSession& parent, std::string_view name) const;
  /// In the order that they were started.
  std::vector<std::string> children_of(const AgentSession& parent) const;
  /// Its own children go too.
  void cancel_child(const std::shared_ptr<AgentSession>& child);

  // For the server's loop.

  void add_interests(std::vector<pollfd>& interests) const;
  std::optional<os::Clock::time_point> next_alarm() const;
  void advance();

private:
  std::shared_ptr<AgentSession> find(std::string_view name) const;
  void check_room() const;
  std::string make_temporary_folder();

  SessionServices services_;
  std::vector<std::shared_ptr<AgentSession>> sessions_;
  std::set<std::string, std::less<>> cancelled_names_;
  std::vector<std::string> temporary_folders_;
};

} // namespace leat::mcp
