// Reads a scope's standard input.
#pragma once

#include "value/value.hpp"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace leat::shell {

class Shell;
class Source;

/// The reader owns the input: while this lives, any other reader or program finds it empty. Reads
/// flush the shell's output before they wait, and give way to interrupts. Meeting the end of a pipe
/// waits for its producers, and throws their failure if there is one.
class Input {
public:
  explicit Input(Shell& shell);
  /// Reads something other than the scope's input.
  Input(Shell& shell, std::shared_ptr<Source> source);
  Input(const Input&) = delete;
  Input& operator=(const Input&) = delete;
  ~Input();

  /// For messages: a file's path, `the output of curl`, `the text after <<` or `standard input`.
  const std::string& name() const;
  bool is_terminal() const;

  /// Whether a read would give bytes without waiting.
  bool is_ready() const;

  /// The next bytes, which last until the next call; none at the end. Fed text comes whole, and
  /// without a copy.
  std::string_view next();

  /// The same, into the caller's memory. Gives the count, which is 0 only at the end.
  std::size_t read(std::span<char> into);

  /// One line, with its end. It takes nothing after that, so the next reader finds the rest.
  std::string read_line();

  /// All that is left, as a String or Bytes. More than a capture may hold is a failure.
  Value read_all();

  /// How many bytes are left, if this is a regular file that is known to have some.
  std::optional<std::uint64_t> unread_size() const;

private:
  std::size_t read_descriptor(std::span<char> into);
  /// Reads until the memory is full or the input ends, and gives the count.
  std::size_t fill(std::span<char> into);

  Shell& shell_;
  std::shared_ptr<Source> source_;
  int descriptor_ = -1;
  bool may_wait_ = false;
  Value text_;
  std::string_view unread_text_;
  std::unique_ptr<char[]> chunk_; // NOLINT(modernize-avoid-c-arrays): it must stay uninitialised.
};

} // namespace leat::shell
