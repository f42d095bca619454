// Carries a block's input to an engine on another machine, in two halves.
//
// Most blocks never read, and must not eat the input of the loop around them. So the first bytes
// are only a copy, which the sender has peeked at, and they are taken from the real input once the
// engine reports that something read them. From then on the input streams, within a window.
#pragma once

#include "os/descriptor.hpp"
#include "wire/channel.hpp"

#include <poll.h>

#include <cstddef>
#include <deque>
#include <string>

namespace leat::shell::remote {

class InputSender {
public:
  explicit InputSender(int descriptor) : descriptor_(descriptor) {}

  pollfd interest() const;

  /// To be called when the descriptor is ready.
  void send_more(wire::Channel& channel);
  void note_taken(std::size_t count);

private:
  int descriptor_;
  std::size_t in_flight_ = 0;
  /// Nothing has been reported taken yet.
  bool is_probing_ = true;
  /// The bytes in flight are still in the input.
  bool has_peeked_ = false;
};

class InputReceiver {
public:
  /// The block reads the other end of the pipe. Input may be received before there is one.
  void attach(os::Descriptor write_end);

  void receive(std::string bytes);

  pollfd interest() const;

  /// To be called when the pipe is ready. Gives how many more bytes count as taken.
  std::size_t pass_on();

  /// For when the block has ended. Gives how much it read of a probe that is not yet reported.
  std::size_t withdraw_probe();

private:
  os::Descriptor write_end_;
  std::deque<std::string> waiting_;
  std::size_t waiting_size_ = 0;
  bool is_probing_ = true;
  std::size_t probe_size_ = 0;
  bool has_ended_ = false;
};

} // namespace leat::shell::remote
