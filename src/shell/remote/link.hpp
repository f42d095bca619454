// An engine's end of the wire. A thread of its own reads messages and relays the standard streams,
// so that a cancellation or a lost front end is noticed whatever the running code is doing.
#pragma once

#include "os/doorbell.hpp"
#include "os/waker.hpp"
#include "shell/remote/input_relay.hpp"
#include "shell/stop.hpp"
#include "value/value.hpp"
#include "wire/channel.hpp"

#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

namespace leat::shell {
class Shell;
}

namespace leat::shell::remote {

/// Any thread may use it.
class Link {
public:
  /// Sends the greeting, and expects the front end's to match it.
  Link(wire::Channel channel, wire::Hello greeting);
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;
  /// Waits until all that was sent has been written.
  ~Link();

  struct Request {
    wire::Message message;
    /// Fires when the front end cancels this request, or is lost.
    std::shared_ptr<Cancellation> cancellation;
  };

  /// Waits for a `RunBlock`, `Attach` or `RunUnit`. Gives nothing once the front end is gone, or
  /// when a signal has come.
  std::optional<Request> next_request();

  /// Why the front end was given up, unless it simply left.
  std::string complaint() const;

  /// From now on, what is written to descriptors 1 and 2 is sent as messages, and descriptor 0
  /// reads what the front end sends.
  void frame_streams(bool merged);

  void send(const wire::Message& message);

  /// Sends the output that is still in the pipes, and then the message.
  void finish(const wire::Message& finished);

  /// Gives the answer, or throws its failure. It gives way to any reason for the shell to stop.
  Value ask(Shell& shell, wire::Ask question);

private:
  struct PendingAnswer {
    os::Event arrived;
    wire::Answer answer;
  };

  void serve();
  void serve_once(std::unique_lock<std::mutex>& lock);
  void receive(wire::Message message);
  void lose_front_end(std::string complaint);
  std::size_t relay_output(std::size_t stream);
  void note_taken(std::size_t count);

  mutable std::mutex mutex_;
  wire::Channel channel_;
  wire::Hello greeting_;
  bool is_greeted_ = false;
  bool is_lost_ = false;
  bool is_closing_ = false;
  std::string complaint_;
  std::deque<Request> requests_;
  std::shared_ptr<os::Event> news_ = std::make_shared<os::Event>();
  std::shared_ptr<Cancellation> latest_cancellation_;
  std::vector<std::weak_ptr<Cancellation>> running_;
  std::map<std::uint32_t, std::shared_ptr<PendingAnswer>> questions_;
  std::uint32_t tickets_ = 0;
  InputReceiver input_;
  /// The read ends of the pipes behind the output and the errors.
  std::array<os::Descriptor, 2> outputs_;
  os::Clock::time_point next_heartbeat_;
  os::Doorbell wake_up_;
  std::thread thread_;
};

} // namespace leat::shell::remote
