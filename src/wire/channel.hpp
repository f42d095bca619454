// Messages over a pair of descriptors. No call blocks, so neither side can wait for the other to
// read while the other waits for it.
#pragma once

#include "os/descriptor.hpp"
#include "wire/frame.hpp"
#include "wire/message.hpp"

#include <poll.h>

#include <cstddef>
#include <optional>
#include <string>
#include <utility>

namespace leat::wire {

class Channel {
public:
  Channel(os::Descriptor incoming, os::Descriptor outgoing);

  /// Both directions over one socket.
  explicit Channel(os::Descriptor socket) : Channel(std::move(socket), {}) {}

  /// Queues the message, and writes what the descriptor takes now. Once the other side has stopped
  /// reading, messages are dropped: the reason will show in what arrives, or in its end.
  void send(const Message& message);
  void write_backlog();

  std::size_t backlog() const { return outbox_.size() - written_; }

  /// Makes one read, and gives whether bytes came.
  bool read_more();

  /// The next message among the bytes that have come. Throws `Malformed`, also for a stream that
  /// has ended inside a frame.
  std::optional<Message> next();

  bool has_ended() const { return has_ended_; }

  /// For when no more can come, although the descriptor is still open somewhere.
  void end_input() { has_ended_ = true; }

  /// For `poll`, which ignores one that has nothing to wait for.
  pollfd read_interest() const;
  pollfd write_interest() const;

  void close();

private:
  int outgoing() const { return outgoing_ ? outgoing_.get() : incoming_.get(); }

  os::Descriptor incoming_;
  os::Descriptor outgoing_;
  FrameSplitter frames_;
  std::string outbox_;
  std::size_t written_ = 0;
  bool has_ended_ = false;
};

void make_non_blocking(int descriptor);

/// What one read of a stream may take.
inline constexpr std::size_t chunk_size = 65536;

/// Makes one read. Gives no bytes at the end or after an error, and nothing if none have come yet.
std::optional<std::string> read_chunk(int descriptor, std::size_t most = chunk_size);

} // namespace leat::wire
