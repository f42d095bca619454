#include "shell/pipeline/pending_file.hpp"

#include "base/text.hpp"
#include "shell/files.hpp"
#include "shell/shell.hpp"

#include <fmt/core.h>

namespace leat::shell {

namespace {

os::Replacement begin_replacement(Shell& shell, os::Destination destination) {
  const std::string path = destination.path;
  std::optional<mode_t> mode;
  if (const auto& umask = shell.context().umask) {
    mode = DEFFILEMODE & ~*umask;
  }
  auto replacement = os::Replacement::begin(std::move(destination), mode);
  if (!replacement) {
    throw file_failure(shell, "write", path, replacement.error());
  }
  return std::move(*replacement);
}

} // namespace

PendingFile::PendingFile(Shell& shell, os::Destination destination, Location location)
    : replacement_(begin_replacement(shell, std::move(destination))),
      location_(std::move(location)),
      start_time_(shell.context().oversight.is_audited() ? audit_clock() : 0) {}

void PendingFile::record_write(Shell& shell, const std::string& path) const {
  if (const Oversight& oversight = shell.context().oversight; oversight.is_audited()) {
    oversight.record(os::AuditEvent::Write{absolute_path(shell, path)}, start_time_,
                     location_.line());
  }
}

void PendingFile::commit(Shell& shell) {
  const std::string& path = replacement_.destination().path;
  if (const auto committed = replacement_.commit(); !committed) {
    Failure failure = file_failure(shell, "write", path, committed.error());
    failure.diagnostic.labels.push_back({.location = location_});
    failure.diagnostic.message += give_up(shell);
    throw Failure(std::move(failure));
  }
  record_write(shell, path);
}

std::string PendingFile::give_up(Shell& shell) {
  const os::Destination& destination = replacement_.destination();
  const std::string partial = destination.path + std::string(os::Replacement::partial_suffix);
  const std::string place = fmt::format("{}/{}{}", os::descriptor_path(destination.folder.get()),
                                        destination.name, os::Replacement::partial_suffix);
  const Oversight& oversight = shell.context().oversight;
  const auto kept = !oversight.is_confined() || oversight.allows(Access::write, place)
                        ? replacement_.keep_partial()
                        : false;
  std::string state = fmt::format("; `{}` {}", escape_controls(destination.path),
                                  destination.status ? "is unchanged" : "was not made");
  if (!kept.value_or(false)) {
    return state;
  }
  record_write(shell, partial);
  return fmt::format("{}, and the output so far is in `{}`", state, escape_controls(partial));
}

} // namespace leat::shell
