#include "wire/channel.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <utility>

namespace leat::wire {

void make_non_blocking(int descriptor) {
  ::fcntl(descriptor, F_SETFL, ::fcntl(descriptor, F_GETFL) | O_NONBLOCK);
}

std::optional<std::string> read_chunk(int descriptor, std::size_t most) {
  std::array<char, chunk_size> chunk; // NOLINT(*-member-init): only what is read into it is used.
  const ssize_t size = ::read(descriptor, chunk.data(), std::min(most, chunk.size()));
  if (size < 0 && (errno == EAGAIN || errno == EINTR)) {
    return std::nullopt;
  }
  return std::string(chunk.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0)));
}

Channel::Channel(os::Descriptor incoming, os::Descriptor outgoing)
    : incoming_(std::move(incoming)), outgoing_(std::move(outgoing)) {
  make_non_blocking(incoming_.get());
  if (outgoing_) {
    make_non_blocking(outgoing_.get());
  }
}

void Channel::send(const Message& message) {
  if (written_ > backlog()) {
    outbox_.erase(0, std::exchange(written_, 0));
  }
  append_frame(outbox_, encode(message));
  write_backlog();
}

void Channel::write_backlog() {
  while (backlog() > 0) {
    const ssize_t size = ::write(outgoing(), outbox_.data() + written_, backlog());
    if (size >= 0) {
      written_ += static_cast<std::size_t>(size);
    } else if (errno == EAGAIN || errno == EINTR) {
      return;
    } else {
      written_ = outbox_.size();
    }
  }
}

bool Channel::read_more() {
  const std::optional<std::string> chunk = read_chunk(incoming_.get());
  if (!chunk) {
    return false;
  }
  has_ended_ = chunk->empty();
  frames_.feed(*chunk);
  return !has_ended_;
}

std::optional<Message> Channel::next() {
  if (const std::optional<std::string_view> body = frames_.next()) {
    return decode(*body);
  }
  if (has_ended_) {
    frames_.expect_boundary();
  }
  return std::nullopt;
}

pollfd Channel::read_interest() const {
  return {.fd = has_ended_ ? -1 : incoming_.get(), .events = POLLIN};
}

pollfd Channel::write_interest() const {
  return {.fd = backlog() == 0 ? -1 : outgoing(), .events = POLLOUT};
}

void Channel::close() {
  incoming_.close();
  outgoing_.close();
  frames_ = {};
  written_ = outbox_.size();
  has_ended_ = true;
}

} // namespace leat::wire
