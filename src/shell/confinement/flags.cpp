#include "shell/confinement/flags.hpp"

#include "base/text.hpp"
#include "codec/json_writer.hpp"
#include "os/descriptor.hpp"
#include "shell/confinement/event_value.hpp"
#include "shell/confinement/granting.hpp"
#include "shell/files.hpp"

#include <fcntl.h>

#include <cerrno>
#include <memory>

namespace leat::shell {

namespace {

std::optional<os::GrantedPaths> if_given(const std::vector<std::string>& paths) {
  return paths.empty() ? std::nullopt : std::optional(paths);
}

/// Each event is one write to the end, so several runs can share a file, and a kill loses nothing.
/// Only its owner can read a new file, since arguments may hold secrets.
AuditSink audit_file_sink(const std::string& path) {
  const std::string action = "write the audit file " + escape_controls(path);
  const auto file = std::make_shared<os::Descriptor>(
      ::open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600));
  if (!*file) {
    throw system_failure(action, errno);
  }
  return [file, action](const os::AuditEvent& event) {
    const std::string line = codec::json_text(event_value(event), {.shown = true}) + "\n";
    if (const auto written = os::append_whole(file->get(), line); !written) {
      throw system_failure(action, written.error());
    }
  };
}

} // namespace

Oversight oversight_from(const OversightFlags& flags) {
  const os::Grant written{.exec = if_given(flags.exec),
                          .read = if_given(flags.read),
                          .write = if_given(flags.write),
                          .net = !flags.no_net,
                          .origin = "the command line's grant"};
  const Oversight confined = Oversight().narrowed(resolve_grant(Context(), written));
  return flags.audit_file ? confined.audited(audit_file_sink(*flags.audit_file)) : confined;
}

} // namespace leat::shell
