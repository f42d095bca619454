#include "shell/remote/input_relay.hpp"

#include "wire/validation.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <optional>
#include <utility>

namespace leat::shell::remote {
namespace {

/// One buffer of a pipe. A pipe of this size is ready for writing only when it is empty, which is
/// how the receiver learns that the probe has been read.
constexpr std::size_t probe_limit = 4096;
constexpr std::size_t input_window = std::size_t{2} << 20U;
constexpr int streaming_pipe_size = 1 << 18;

/// The next bytes of a file, socket or pipe, which stay there. A terminal cannot be peeked at.
std::optional<std::string> peek_at(int descriptor) {
  std::string bytes(probe_limit, '\0');
  const off_t offset = ::lseek(descriptor, 0, SEEK_CUR);
  ssize_t size = offset >= 0
                     ? ::pread(descriptor, bytes.data(), bytes.size(), offset)
                     : ::recv(descriptor, bytes.data(), bytes.size(), MSG_PEEK | MSG_DONTWAIT);
  if (size < 0) {
    const os::Result<os::Pipe> copy = os::make_pipe();
    size = copy ? ::tee(descriptor, copy->write_end.get(), bytes.size(), SPLICE_F_NONBLOCK) : -1;
    size = size > 0 ? ::read(copy->read_end.get(), bytes.data(), bytes.size()) : size;
  }
  if (size < 0) {
    return std::nullopt;
  }
  bytes.resize(static_cast<std::size_t>(size));
  return bytes;
}

} // namespace

pollfd InputSender::interest() const {
  const bool has_room = in_flight_ < (is_probing_ ? 1 : input_window);
  return {.fd = has_room ? descriptor_ : -1, .events = POLLIN};
}

void InputSender::send_more(wire::Channel& channel) {
  std::optional<std::string> bytes = is_probing_ ? peek_at(descriptor_) : std::nullopt;
  has_peeked_ = bytes.has_value();
  if (!has_peeked_) {
    bytes = wire::read_chunk(descriptor_, is_probing_ ? probe_limit : wire::chunk_size);
  }
  if (!bytes) {
    return;
  }
  in_flight_ += bytes->size();
  if (bytes->empty()) {
    descriptor_ = -1;
  }
  channel.send(wire::Input{std::move(*bytes)});
}

void InputSender::note_taken(std::size_t count) {
  wire::require(count <= in_flight_, "a receipt for input that was never sent");
  in_flight_ -= count;
  pollfd input{.fd = descriptor_, .events = POLLIN};
  if (std::exchange(has_peeked_, false) && ::poll(&input, 1, 0) > 0) {
    wire::read_chunk(descriptor_, count);
  }
  // Only a block that has ended leaves a part of the probe, and then no more is sent.
  is_probing_ = is_probing_ && in_flight_ > 0;
}

void InputReceiver::attach(os::Descriptor write_end) {
  write_end_ = std::move(write_end);
  wire::make_non_blocking(write_end_.get());
  ::fcntl(write_end_.get(), F_SETPIPE_SZ, static_cast<int>(probe_limit));
}

void InputReceiver::receive(std::string bytes) {
  waiting_size_ += bytes.size();
  wire::require(!has_ended_ && waiting_size_ <= input_window + wire::chunk_size,
                "more input than was asked for");
  has_ended_ = bytes.empty();
  if (!has_ended_) {
    waiting_.push_back(std::move(bytes));
  }
}

pollfd InputReceiver::interest() const {
  const bool has_work = !waiting_.empty() || probe_size_ > 0 || has_ended_;
  return {.fd = has_work ? write_end_.get() : -1, .events = POLLOUT};
}

std::size_t InputReceiver::pass_on() {
  if (probe_size_ > 0) {
    is_probing_ = false;
    ::fcntl(write_end_.get(), F_SETPIPE_SZ, streaming_pipe_size);
    return std::exchange(probe_size_, 0);
  }
  if (waiting_.empty()) {
    if (has_ended_) {
      write_end_.close();
    }
    return 0;
  }
  std::string& first = waiting_.front();
  const ssize_t written = ::write(write_end_.get(), first.data(), first.size());
  const auto size = static_cast<std::size_t>(std::max<ssize_t>(written, 0));
  waiting_size_ -= size;
  if (first.erase(0, size).empty()) {
    waiting_.pop_front();
  }
  probe_size_ = is_probing_ ? size : 0;
  return size - probe_size_;
}

std::size_t InputReceiver::withdraw_probe() {
  int unread = 0;
  if (probe_size_ == 0 || ::ioctl(write_end_.get(), FIONREAD, &unread) != 0) {
    return 0;
  }
  return std::exchange(probe_size_, 0) - static_cast<std::size_t>(unread);
}

} // namespace leat::shell::remote
