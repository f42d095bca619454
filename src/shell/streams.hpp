// Where a scope's standard streams lead. Any thread may hold these; each reads through an `Input`
// and writes through an `Output` of its own.
#pragma once

#include "os/descriptor.hpp"
#include "value/value.hpp"

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>

namespace leat::shell {

class Shell;

class Source {
public:
  /// Nothing to read.
  Source() = default;
  /// The descriptor must outlive the source.
  Source(int descriptor, std::string name);
  Source(os::Descriptor descriptor, std::string name);
  /// A String or Bytes.
  explicit Source(Value text);

  /// For a program. While an `Input` has the source, programs get an empty one.
  int descriptor();

  /// Called when a reader meets the end. It throws if what wrote the bytes has failed.
  std::function<void(Shell&)> confirm_end;

private:
  friend class Input;

  std::atomic<bool> claimed_ = false;
  std::mutex mutex_;
  os::Descriptor owned_;
  int descriptor_ = -1;
  /// What is left to read, while there is no descriptor.
  Value text_;
  std::string name_;
};

class Sink {
public:
  Sink() = default;
  Sink(const Sink&) = delete;
  Sink& operator=(const Sink&) = delete;
  virtual ~Sink() = default;

  /// What a program can write to, or -1 if its output must come through a pipe to `append`.
  virtual int descriptor() const { return -1; }

  /// Takes bytes from any thread, and may throw a `Failure`. The shell is the calling thread's, for
  /// a sink that must wait; it is null for output that is drained from a program.
  virtual void append(std::string_view bytes, Shell* shell) = 0;

  virtual bool is_terminal() const { return false; }
};

class DescriptorSink final : public Sink {
public:
  /// The descriptor must outlive the sink. The name is for messages.
  DescriptorSink(int descriptor, std::string name);
  DescriptorSink(os::Descriptor descriptor, std::string name);

  int descriptor() const override { return descriptor_; }

  void append(std::string_view bytes, Shell* shell) override;
  bool is_terminal() const override;

  /// From now on `append` throws `OutputClosed`, although the pipe is still open.
  void lose_reader() { reader_is_gone_ = true; }

  /// Closes the descriptor now, whoever still holds the sink.
  void close();

private:
  os::Descriptor owned_;
  std::atomic<int> descriptor_;
  std::string name_;
  std::atomic<bool> reader_is_gone_ = false;
  mutable std::atomic<int> terminal_ = -1;
};

/// Output that becomes a value.
class CaptureSink final : public Sink {
public:
  static constexpr std::size_t limit = std::size_t{1} << 30U;

  void append(std::string_view bytes, Shell* shell) override;

  std::size_t size() const { return size_; }

  void truncate(std::size_t size);

  /// All of it, as a String.
  Value take();

private:
  std::mutex mutex_;
  Value text_ = Value::string("");
  std::atomic<std::size_t> size_ = 0;
};

/// Output that is passed on later, or dropped. Beyond a megabyte it waits in a file.
class HeldSink final : public Sink {
public:
  void append(std::string_view bytes, Shell* shell) override;

  std::uint64_t size() const;

  /// Gives a part of what it holds, a piece at a time. Others may append meanwhile.
  void read(std::uint64_t from, std::uint64_t below,
            const std::function<void(std::string_view)>& take) const;

private:
  std::string piece_at(std::uint64_t from, std::size_t most) const;

  mutable std::mutex mutex_;
  os::Descriptor spilled_;
  std::uint64_t spilled_size_ = 0;
  std::string latest_;
};

/// None is null. After `2>&1`, `output` and `errors` are one sink.
struct Streams {
  std::shared_ptr<Source> input;
  std::shared_ptr<Sink> output;
  std::shared_ptr<Sink> errors;

  /// This process's own.
  static Streams standard();
};

} // namespace leat::shell
