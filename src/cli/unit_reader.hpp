// Cuts a session's input into units: each is the fewest whole lines that are complete.
#pragma once

#include "base/source.hpp"
#include "shell/input.hpp"

#include <cstddef>
#include <string>
#include <string_view>

namespace leat::cli {

class UnitReader {
public:
  explicit UnitReader(shell::Shell& shell) : shell_(shell), input_(shell) {}

  /// Null at the end of the input. It never waits for more input than the unit needs.
  SourcePtr next();

private:
  std::string_view pending() const { return std::string_view(buffer_).substr(taken_); }

  /// Moves an offset in `pending` past one more line, reading if it must. False at the end.
  bool pass_line(std::size_t& end);

  /// The last line end up to this offset, reading only what has already been written.
  std::size_t lines_at_hand(std::size_t most);

  /// False at the end of the input.
  bool read_more();

  SourcePtr source_up_to(std::size_t end) const;

  shell::Shell& shell_;
  shell::Input input_;
  std::string buffer_;
  /// How much of the buffer earlier units took.
  std::size_t taken_ = 0;
};

} // namespace leat::cli
