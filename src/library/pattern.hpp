// Regular expressions: compiled once for each thread, and searched under a limit on effort.
#pragma once

#include "vm/host.hpp"

#include <cstddef>
#include <optional>
#include <string_view>

namespace leat::library {

class CompiledPattern;

/// The matches of a pattern in one text, in order. It throws a `Failure`, which starts with the
/// builtin's name, for a bad pattern or a search that would take too long. No block may run, and no
/// other search may start on the thread, while it is in use.
class PatternSearch {
public:
  PatternSearch(std::string_view builtin, std::string_view pattern, std::string_view text,
                vm::Host& host);

  /// Finds the next match. An empty one is never found twice in one place.
  bool next();

  /// Counts group 0, which is the whole match.
  std::size_t group_count() const;

  std::optional<std::size_t> group_named(std::string_view name) const;

  /// Empty for a group that took no part in the match.
  std::string_view group(std::size_t number) const;

  std::size_t begin() const { return offsets_[0]; }

  std::size_t end() const { return offsets_[1]; }

private:
  bool search_stretch(std::size_t last_start);
  [[noreturn]] void give_up() const;

  std::string_view builtin_;
  std::string_view pattern_;
  std::string_view text_;
  vm::Host& host_;
  const CompiledPattern* compiled_;
  const std::size_t* offsets_;
  std::size_t position_ = 0;
  bool follows_empty_match_ = false;
};

} // namespace leat::library
