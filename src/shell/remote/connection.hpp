// The front end's side of one block that runs in an engine: it starts the process, relays the
// streams and the audit trail, and waits for the ending.
#pragma once

#include "os/descriptor.hpp"
#include "shell/child.hpp"
#include "shell/drain.hpp"
#include "shell/remote/input_relay.hpp"
#include "shell/streams.hpp"
#include "wire/channel.hpp"

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace leat::shell::remote {

class Connection {
public:
  /// With no words, the engine is this binary, on the shell's own descriptors.
  Connection(Shell& shell, std::vector<std::string> transport);

  /// If the shell must stop meanwhile, the block is cancelled, and its cleanups are waited for.
  /// Throws `wire::Malformed`, or a `Failure` if the engine cannot be reached or is lost.
  wire::Finished run(wire::RunBlock request);

private:
  void start_nearby();
  void start_transport();
  wire::StreamPlan plan_streams() const;

  /// Waits once, and deals with whatever is ready. Gives whether anything was.
  bool relay(int most_milliseconds);
  void read_messages();
  void receive(wire::Message message);
  void greet(const wire::Message& message);
  void write_output(bool is_errors, std::string_view bytes);
  void read_transport_errors();
  void answer(const wire::Ask& question);

  void wait_for_ending();
  void wind_down();
  os::ExitStatus wait_for_exit();

  Shell& shell_;
  std::vector<std::string> transport_;
  Streams streams_;
  std::optional<wire::Channel> channel_;
  std::optional<wire::RunBlock> unsent_request_;
  std::optional<InputSender> input_;
  std::vector<Drain> drains_;
  os::Descriptor transport_errors_;
  /// The end of what the transport wrote there, which may say why it failed.
  std::string last_words_;
  bool has_heard_ = false;
  bool has_exited_ = false;
  bool is_winding_down_ = false;
  std::optional<wire::Finished> finished_;
  std::optional<Child> child_;
};

} // namespace leat::shell::remote
