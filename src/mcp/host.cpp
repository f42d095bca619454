#include "mcp/host.hpp"

#include "base/text.hpp"
#include "mcp/doors.hpp"
#include "os/folder.hpp"
#include "shell/files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace leat::mcp {
namespace {

/// Each may be a process.
constexpr std::size_t session_limit = 64;

} // namespace

Host::Host(const vm::BuiltinTable& builtins, const Settings& settings)
    : services_{builtins, settings,
                shell::oversight_from({.audit_file = settings.oversight.audit_file}),
                [this](DoorRequest request) { serve_door(*this, std::move(request)); }} {
  session(std::string(default_session));
}

Host::~Host() {
  for (const std::shared_ptr<AgentSession>& each : sessions_) {
    each->hang_up();
  }
  sessions_.clear();
  for (const std::string& folder : temporary_folders_) {
    static_cast<void>(os::remove_tree(folder));
  }
}

std::shared_ptr<AgentSession> Host::find(std::string_view name) const {
  const auto found = std::ranges::find(sessions_, name, &AgentSession::name);
  return found == sessions_.end() ? nullptr : *found;
}

void Host::check_room() const {
  if (sessions_.size() >= session_limit) {
    throw Failure(failures::limit, fmt::format("there are {} sessions already", session_limit),
                  "use one of those, or end one with: agents `cancel NAME");
  }
}

std::string Host::make_temporary_folder() {
  const char* parent = std::getenv("TMPDIR");
  std::string path =
      fmt::format("{}/leat-mcp-XXXXXX", parent != nullptr && parent[0] == '/' ? parent : "/tmp");
  if (::mkdtemp(path.data()) == nullptr) {
    throw shell::system_failure("make the folder " + path, errno);
  }
  return temporary_folders_.emplace_back(std::move(path));
}

AgentSession& Host::session(const std::string& name) {
  if (const std::shared_ptr<AgentSession> found = find(name)) {
    return *found;
  }
  if (cancelled_names_.contains(name)) {
    throw Failure(failures::bad_argument,
                  fmt::format("the session `{}` was an agent, which was cancelled", excerpt(name)),
                  "start it again with: agents `start [name: NAME, grant: […]]");
  }
  check_room();
  const std::string temporary_folder = make_temporary_folder();
  shell::OversightFlags allowed = settings().oversight;
  allowed.audit_file.reset();
  for (std::vector<std::string>* paths : {&allowed.read, &allowed.write}) {
    paths->insert(paths->end(), {".", temporary_folder});
  }
  wire::Seed seed;
  seed.scope.context.grants = shell::oversight_from(allowed).grants();
  for (os::Grant& grant : seed.scope.context.grants) {
    grant.origin = "the grant from the flags of `leat mcp`";
  }
  seed.scope.context.is_audited = services_.audit.is_audited();
  return *sessions_.emplace_back(std::make_shared<AgentSession>(
      services_, name, std::move(seed), session_environment(settings(), temporary_folder)));
}

void Host::cancel_run(std::uint64_t ticket) {
  for (const std::shared_ptr<AgentSession>& each : sessions_) {
    each->cancel(ticket);
  }
}

void Host::start_child(AgentSession& parent, const std::string& name, wire::Seed seed) {
  if (name.empty() || find(name)) {
    throw Failure(failures::bad_argument,
                  name.empty() ? "agents: an agent needs a name"
                               : fmt::format("agents: the name `{}` is taken", excerpt(name)),
                  "choose another name, or end that agent first with: agents `cancel NAME");
  }
  check_room();
  seed.scope.context.is_audited = services_.audit.is_audited();
  auto child =
      std::make_shared<AgentSession>(services_, name, std::move(seed), parent.environment());
  child->parent = parent.name();
  child->pins = parent.pins;
  sessions_.push_back(std::move(child));
  cancelled_names_.erase(name);
}

std::shared_ptr<AgentSession> Host::child_of(const AgentSession& parent,
                                             std::string_view name) const {
  if (std::shared_ptr<AgentSession> found = find(name); found && found->parent == parent.name()) {
    return found;
  }
  const std::vector<std::string> children = children_of(parent);
  const std::vector<std::string_view> names(children.begin(), children.end());
  const std::optional<std::string_view> near = nearest_name(name, names);
  throw Failure(failures::bad_argument,
                fmt::format("agents: this session has no agent `{}`", excerpt(name)),
                near ? fmt::format("did you mean `{}`?", excerpt(*near))
                     : "a session reaches only the agents that it started; see: agents `list");
}

std::vector<std::string> Host::children_of(const AgentSession& parent) const {
  std::vector<std::string> names;
  for (const std::shared_ptr<AgentSession>& each : sessions_) {
    if (each->parent == parent.name()) {
      names.push_back(each->name());
    }
  }
  return names;
}

void Host::cancel_child(const std::shared_ptr<AgentSession>& child) {
  for (const std::string& name : children_of(*child)) {
    cancel_child(find(name));
  }
  cancelled_names_.insert(child->name());
  std::erase(sessions_, child);
  child->close();
}

void Host::add_interests(std::vector<pollfd>& interests) const {
  for (const std::shared_ptr<AgentSession>& each : sessions_) {
    each->add_interests(interests);
  }
}

std::optional<os::Clock::time_point> Host::next_alarm() const {
  std::optional<os::Clock::time_point> earliest;
  for (const std::shared_ptr<AgentSession>& each : sessions_) {
    if (const std::optional<os::Clock::time_point> alarm = each->next_alarm()) {
      earliest = std::min(*alarm, earliest.value_or(*alarm));
    }
  }
  return earliest;
}

void Host::advance() {
  // A door may start or cancel sessions meanwhile.
  const std::vector<std::shared_ptr<AgentSession>> sessions = sessions_;
  for (const std::shared_ptr<AgentSession>& each : sessions) {
    each->advance();
  }
}

} // namespace leat::mcp
