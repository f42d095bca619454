// One thread's buffer in front of a sink.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace leat::shell {

class CaptureSink;
class Shell;
class Sink;

/// Writing throws a `Failure` if the bytes cannot be delivered, and `OutputClosed` if nobody reads
/// them any more. The shell flushes before it waits, opens a file or starts a program.
class Output {
public:
  static constexpr std::size_t capacity = 65536;

  Output(Shell& shell, std::shared_ptr<Sink> sink);

  void write(std::string_view bytes) {
    if (buffer_.size() + bytes.size() < capacity) {
      buffer_.append(bytes);
    } else {
      write_through(bytes);
    }
  }

  void write(char byte) {
    buffer_.push_back(byte);
    commit();
  }

  /// For formatting in place: append to it, then `commit`.
  std::string& buffer() { return buffer_; }

  void commit() {
    if (buffer_.size() >= capacity) {
      flush();
    }
  }

  /// Ends what one `echo`, `warn` or encoder wrote. It goes out now on a terminal, on the error
  /// stream, and whenever messages come slowly enough for someone to be watching them.
  void end_message();

  void flush() {
    if (!buffer_.empty()) {
      write_through({});
    }
  }

  bool is_terminal() const;

  const std::shared_ptr<Sink>& sink() const { return sink_; }

  /// Null unless the sink is one.
  CaptureSink* capture() const { return capture_; }

private:
  void write_through(std::string_view bytes);
  bool is_pace_slow();

  Shell& shell_;
  std::shared_ptr<Sink> sink_;
  CaptureSink* capture_;
  std::string buffer_;
  std::int64_t tick_ = 0;
  unsigned messages_in_tick_ = 0;
};

} // namespace leat::shell
