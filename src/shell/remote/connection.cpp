#include "shell/remote/connection.hpp"

#include "os/sandbox/real_path.hpp"
#include "shell/input.hpp"
#include "shell/jobs/job_control.hpp"
#include "shell/remote/engine.hpp"
#include "shell/remote/outcome_transfer.hpp"
#include "shell/remote/wire_failures.hpp"
#include "shell/shell.hpp"
#include "shell/system.hpp"
#include "wire/validation.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <utility>

namespace leat::shell::remote {
namespace {

constexpr int second = 1000;

// Before its first byte an engine may take any time: a password may be being typed, or a batch
// system may be finding a node. Silence is counted in waits, so a suspended shell counts none.
constexpr int seconds_to_finish_greeting = 5;
constexpr int seconds_of_silence = 30;

/// How long a distant engine gets for its cleanups, and a transport to exit. After that the
/// transport is ended, and the engine goes on cleaning up alone.
constexpr std::chrono::seconds patience{3};

constexpr std::size_t last_words_limit = 1024;

bool is_same_destination(const Sink& one, const Sink& other) {
  const auto file = os::identity_of(one.descriptor());
  return &one == &other || (file && file == os::identity_of(other.descriptor()));
}

} // namespace

Connection::Connection(Shell& shell, std::vector<std::string> transport)
    : shell_(shell), transport_(std::move(transport)), streams_(shell.scope().streams) {
  if (transport_.empty()) {
    start_nearby();
  } else {
    start_transport();
  }
  channel_->send(wire::own_hello(false, shell.session().builtins()));
}

void Connection::start_nearby() {
  auto [ours, theirs] = open_engine_socket();
  channel_.emplace(std::move(ours));
  child_.emplace(shell_,
                 Command{.words = {"leat", "--engine", std::string(nearby_flag)},
                         .descriptors = {streams_.input->descriptor(),
                                         descriptor_for(streams_.output, drains_),
                                         descriptor_for(streams_.errors, drains_), theirs.get()},
                         .is_leat = true});
  close_write_ends(drains_);
}

void Connection::start_transport() {
  os::Pipe outgoing = open_pipe();
  os::Pipe incoming = open_pipe();
  os::Pipe errors = open_pipe();
  Command command{.words = transport_,
                  .descriptors = {outgoing.read_end.get(), incoming.write_end.get(),
                                  errors.write_end.get(), -1}};
  command.words.insert(command.words.end(), {"leat", "--engine"});
  child_.emplace(shell_, std::move(command));
  channel_.emplace(std::move(incoming.read_end), std::move(outgoing.write_end));
  transport_errors_ = std::move(errors.read_end);
  wire::make_non_blocking(transport_errors_.get());
}

wire::StreamPlan Connection::plan_streams() const {
  const bool framed = !transport_.empty();
  const bool captured = shell_.output().capture() != nullptr;
  return {.framed = framed,
          .merged = framed ? is_same_destination(*streams_.output, *streams_.errors)
                           : streams_.output == streams_.errors,
          .captured = captured,
          .input_name = Input(shell_).name(),
          .input_has_producers = static_cast<bool>(streams_.input->confirm_end)};
}

wire::Finished Connection::run(wire::RunBlock request) {
  unsent_request_ = std::move(request);
  try {
    wait_for_ending();
  } catch (const wire::Malformed&) {
    throw;
  } catch (...) {
    wind_down();
    throw;
  }
  const os::ExitStatus exit = wait_for_exit();
  if (!finished_) {
    // Ctrl-C ends a transport too, and then it is the interrupt that counts.
    shell_.attend();
    throw unsent_request_ ? engine_not_started(transport_, exit, last_words_)
                          : engine_lost(transport_, exit, last_words_);
  }
  return std::move(*finished_);
}

void Connection::wait_for_ending() {
  int silent_seconds = 0;
  while (!finished_ && !channel_->has_ended()) {
    const bool expects_news = has_heard_ && !transport_.empty();
    silent_seconds = relay(expects_news ? second : -1) ? 0 : silent_seconds + 1;
    wire::require(!unsent_request_ || silent_seconds < seconds_to_finish_greeting,
                  "the start of a frame, and never the rest");
    if (silent_seconds >= seconds_of_silence) {
      channel_->close();
      throw engine_silent(transport_, silent_seconds);
    }
  }
}

void Connection::wind_down() {
  if (unsent_request_ || finished_) {
    return;
  }
  is_winding_down_ = true;
  input_.reset();
  channel_->send(wire::Cancel{});
  const os::Clock::time_point limit = os::Clock::now() + patience;
  try {
    while (!finished_ && !channel_->has_ended() &&
           (transport_.empty() || os::Clock::now() < limit)) {
      relay(second / 10);
    }
    if (finished_ || channel_->has_ended()) {
      wait_for_exit();
    }
  } catch (const wire::Malformed&) {
    // The reason that is unwinding matters more, and the child is about to be ended.
    channel_->close();
  } catch (const Failure&) {
    channel_->close();
  }
}

os::ExitStatus Connection::wait_for_exit() {
  channel_->close();
  input_.reset();
  const auto is_draining = [&] {
    return std::ranges::any_of(drains_, [](const Drain& drain) { return drain.read_end() >= 0; });
  };
  if (transport_.empty()) {
    if (!finished_) {
      child_->end_group_after_exit(shell_);
    }
    // A program that a cancelled or lost block left running must not keep it waiting.
    const bool is_patient = finished_ && !is_winding_down_;
    while (is_draining() && (relay(is_patient ? -1 : 0) || is_patient)) {
    }
  } else {
    const os::Clock::time_point limit = os::Clock::now() + patience;
    while (!has_exited_ && !child_->try_wait() && os::Clock::now() < limit) {
      relay(second / 100);
    }
    if (!child_->try_wait()) {
      child_->end();
    }
    read_transport_errors();
  }
  return child_->wait(shell_);
}

bool Connection::relay(int most_milliseconds) {
  const auto readable = [](int descriptor) { return pollfd{.fd = descriptor, .events = POLLIN}; };
  const auto drain_end = [&](std::size_t at) {
    return at < drains_.size() ? drains_[at].read_end() : -1;
  };
  const bool watches_exit = !transport_.empty() && !has_exited_ && !child_->is_reaped();
  std::array interests{readable(drain_end(0)),
                       readable(drain_end(1)),
                       readable(transport_errors_.get()),
                       input_ ? input_->interest() : readable(-1),
                       channel_->write_interest(),
                       channel_->read_interest(),
                       readable(watches_exit ? child_->exit_descriptor() : -1)};
  shell_.flush();
  const int ready = shell_.blocking(
      [&] { return ::poll(interests.data(), interests.size(), most_milliseconds); });
  const auto& [first_drain, second_drain, errors, input, outgoing, incoming, exit] = interests;
  for (std::size_t at = 0; at < drains_.size(); ++at) {
    if (interests[at].revents != 0) {
      drains_[at].pump();
    }
  }
  if (errors.revents != 0) {
    read_transport_errors();
  }
  if (input.revents != 0) {
    if (shell_.scope().job && ::isatty(input.fd) != 0) {
      shell_.scope().job->claim_terminal();
    }
    input_->send_more(*channel_);
  }
  channel_->write_backlog();
  if (incoming.revents != 0) {
    has_heard_ = channel_->read_more() || has_heard_;
    read_messages();
  } else if (exit.revents != 0) {
    // Something that the transport left running may hold its output open.
    has_exited_ = true;
    channel_->end_input();
    read_messages();
  }
  return ready > 0;
}

void Connection::read_messages() {
  while (!finished_) {
    std::optional<wire::Message> message = channel_->next();
    if (!message) {
      return;
    }
    receive(std::move(*message));
  }
}

void Connection::receive(wire::Message message) {
  if (unsent_request_) {
    greet(message);
  } else if (const auto* output = std::get_if<wire::Output>(&message)) {
    write_output(output->is_errors, output->bytes);
  } else if (const auto* took = std::get_if<wire::Took>(&message)) {
    if (input_) {
      input_->note_taken(took->count);
    }
  } else if (const auto* audited = std::get_if<wire::Audited>(&message)) {
    shell_.context().oversight.record(audited->event);
  } else if (const auto* question = std::get_if<wire::Ask>(&message)) {
    answer(*question);
  } else if (auto* finished = std::get_if<wire::Finished>(&message)) {
    finished_ = std::move(*finished);
  } else {
    wire::require(std::holds_alternative<wire::Alive>(message), "a message out of its turn");
  }
}

/// Nothing of the script is sent until the other side has shown that it is this version of leat.
void Connection::greet(const wire::Message& message) {
  const auto* theirs = std::get_if<wire::Hello>(&message);
  wire::require(theirs != nullptr, "no greeting");
  wire::require(theirs->from_engine, "back what it was sent");
  const wire::Hello ours = wire::own_hello(false, shell_.session().builtins());
  if (theirs->version != ours.version || theirs->build != ours.build) {
    throw other_version(transport_, ours, *theirs);
  }
  unsent_request_->streams = plan_streams();
  channel_->send(std::move(*unsent_request_));
  unsent_request_.reset();
  if (!transport_.empty()) {
    input_.emplace(streams_.input->descriptor());
  }
}

void Connection::write_output(bool is_errors, std::string_view bytes) {
  try {
    Output& stream = is_errors ? shell_.errors() : shell_.output();
    stream.write(bytes);
    stream.flush();
  } catch (const OutputClosed&) {
    if (!is_winding_down_) {
      throw;
    }
  }
}

void Connection::read_transport_errors() {
  const std::optional<std::string> bytes = wire::read_chunk(transport_errors_.get());
  if (bytes && bytes->empty()) {
    transport_errors_.close();
  } else if (bytes) {
    last_words_ += *bytes;
    last_words_.erase(0, last_words_.size() - std::min(last_words_.size(), last_words_limit));
    write_output(true, *bytes);
  }
}

void Connection::answer(const wire::Ask& question) {
  wire::require(question.topic == wire::Topic::end_of_input && streams_.input->confirm_end,
                "a question out of its turn");
  Outcome outcome = Finished{};
  try {
    if (!is_winding_down_) {
      streams_.input->confirm_end(shell_);
    }
  } catch (Failure& failure) {
    // The producer's line is no part of the block, so it does not leave this machine.
    if (!transport_.empty()) {
      failure.diagnostic.labels.clear();
    }
    outcome = failure;
  }
  wire::Packer packer;
  wire::Ending ending = pack_outcome(packer, outcome);
  channel_->send(wire::Answer{question.ticket, packer.finish(), std::move(ending)});
}

} // namespace leat::shell::remote
