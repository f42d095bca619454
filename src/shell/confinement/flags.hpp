// The command line's way to put a whole run under a grant or an audit.
#pragma once

#include "base/flags.hpp"
#include "shell/confinement/oversight.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <vector>

namespace leat::shell {

/// An empty list means that its flag was not given, and narrows nothing.
struct OversightFlags {
  std::vector<std::string> read;
  std::vector<std::string> write;
  std::vector<std::string> exec;
  bool no_net = false;
  std::optional<std::string> audit_file;
};

/// A command's own flags, and then those that fill its `oversight`.
template <typename Options, std::size_t Count>
constexpr auto with_oversight_flags(const std::array<Flag<Options>, Count>& own) {
  constexpr auto shared = std::to_array<Flag<Options>>({
      {"--read", true,
       [](Options& to, std::string_view path) { to.oversight.read.emplace_back(path); }},
      {"--write", true,
       [](Options& to, std::string_view path) { to.oversight.write.emplace_back(path); }},
      {"--exec", true,
       [](Options& to, std::string_view name) { to.oversight.exec.emplace_back(name); }},
      {"--no-net", false, [](Options& to, std::string_view) { to.oversight.no_net = true; }},
      {"--audit", true, [](Options& to, std::string_view path) { to.oversight.audit_file = path; }},
  });
  std::array<Flag<Options>, Count + shared.size()> all{};
  std::ranges::copy(shared, std::ranges::copy(own, all.begin()).out);
  return all;
}

/// Paths are relative to the process's folder. Throws a `Failure`.
Oversight oversight_from(const OversightFlags& flags);

} // namespace leat::shell
