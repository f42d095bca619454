// Owned file descriptors, and the ways of making them. Every one closes when a program starts.
#pragma once

#include <expected>
#include <string>
#include <string_view>
#include <utility>

namespace leat::os {

/// The error is an `errno` value.
template <typename Value>
using Result = std::expected<Value, int>;

/// The current `errno`, as a result.
std::unexpected<int> last_error();

/// The system's words for an error, fit to follow a colon: `no such file or directory`.
std::string describe_error(int error);

class Descriptor {
public:
  Descriptor() = default;

  explicit Descriptor(int number) : number_(number) {}

  Descriptor(Descriptor&& other) noexcept : number_(other.release()) {}

  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    other.close();
    return *this;
  }

  ~Descriptor() { close(); }

  int get() const { return number_; }

  explicit operator bool() const { return number_ >= 0; }

  int release() { return std::exchange(number_, -1); }

  void close();

private:
  int number_ = -1;
};

/// Takes the result of a call that gives a new descriptor, or -1 with `errno`.
Result<Descriptor> adopt(int number);

struct Pipe {
  Descriptor read_end;
  Descriptor write_end;
};

Result<Pipe> make_pipe();
Result<Descriptor> duplicate(int descriptor);

/// A file that lives in memory and holds the bytes, open at its start.
Result<Descriptor> memory_file(std::string_view bytes);

/// Writes everything, and gives way to no signal: for files, and for a last message.
Result<void> write_all(int descriptor, std::string_view bytes);

/// The same for a file that is open for appending. A record that does not fit is taken back.
Result<void> append_whole(int descriptor, std::string_view record);

/// Reads to the end, and gives way to no signal.
Result<std::string> read_all(int descriptor);

/// A path that opens the descriptor's file again, within this process.
std::string descriptor_path(int descriptor);

/// Whether it is a pipe or socket whose other end has been closed.
bool has_hung_up(int descriptor);

/// Whether it is a pipe that has hung up, and has been read to its end.
bool is_used_up(int descriptor);

/// Fills a closed standard stream with one that refuses to work, so that no file takes its number.
void reserve_standard_streams();

} // namespace leat::os
