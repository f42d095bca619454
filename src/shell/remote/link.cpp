#include "shell/remote/link.hpp"

#include "os/signals.hpp"
#include "shell/remote/outcome_transfer.hpp"
#include "shell/shell.hpp"
#include "shell/system.hpp"
#include "wire/validation.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <utility>

namespace leat::shell::remote {
namespace {

/// Past this, the pipes are left to fill, and whatever writes to them waits.
constexpr std::size_t backlog_limit = std::size_t{1} << 18U;

constexpr std::chrono::milliseconds heartbeat_period{3000};

void replace_descriptor(int number, const os::Descriptor& with) {
  if (::dup2(with.get(), number) < 0) {
    throw system_failure("set up the engine's streams", errno);
  }
}

} // namespace

Link::Link(wire::Channel channel, wire::Hello greeting)
    : channel_(std::move(channel)), greeting_(std::move(greeting)),
      next_heartbeat_(os::Clock::now() + heartbeat_period),
      wake_up_(needed_to("start the engine", os::Doorbell::make())) {
  // An engine that cannot work does not greet, so its front end knows that nothing has run.
  const std::scoped_lock lock(mutex_);
  thread_ = start_thread_for([this] { serve(); });
  channel_.send(greeting_);
}

Link::~Link() {
  {
    const std::scoped_lock lock(mutex_);
    is_closing_ = true;
  }
  wake_up_.ring();
  thread_.join();
}

std::optional<Link::Request> Link::next_request() {
  std::unique_lock lock(mutex_);
  while (requests_.empty() && !is_lost_ && os::interrupts().count == 0) {
    const auto news = news_ = std::make_shared<os::Event>();
    lock.unlock();
    news->wait();
    lock.lock();
  }
  if (requests_.empty() || is_lost_) {
    return std::nullopt;
  }
  Request request = std::move(requests_.front());
  requests_.pop_front();
  return request;
}

std::string Link::complaint() const {
  const std::scoped_lock lock(mutex_);
  return complaint_;
}

void Link::frame_streams(bool merged) {
  os::Pipe input = open_pipe();
  replace_descriptor(STDIN_FILENO, input.read_end);
  const std::scoped_lock lock(mutex_);
  input_.attach(std::move(input.write_end));
  for (std::size_t stream = 0; stream < (merged ? 1 : outputs_.size()); ++stream) {
    os::Pipe pipe = open_pipe();
    wire::make_non_blocking(pipe.read_end.get());
    outputs_[stream] = std::move(pipe.read_end);
    replace_descriptor(STDERR_FILENO, pipe.write_end);
    if (stream == 0) {
      replace_descriptor(STDOUT_FILENO, pipe.write_end);
    }
  }
  wake_up_.ring();
}

void Link::send(const wire::Message& message) {
  const std::scoped_lock lock(mutex_);
  channel_.send(message);
  if (channel_.backlog() > 0) {
    wake_up_.ring();
  }
}

void Link::finish(const wire::Message& finished) {
  {
    const std::scoped_lock lock(mutex_);
    // A program that was left running may write for ever, so only what is there now is sent.
    for (std::size_t stream = 0; stream < outputs_.size(); ++stream) {
      int waiting = 0;
      if (outputs_[stream] && ::ioctl(outputs_[stream].get(), FIONREAD, &waiting) == 0) {
        for (std::size_t size = 1; waiting > 0 && size > 0; waiting -= static_cast<int>(size)) {
          size = relay_output(stream);
        }
      }
    }
    note_taken(input_.withdraw_probe());
  }
  send(finished);
}

Value Link::ask(Shell& shell, wire::Ask question) {
  const auto pending = std::make_shared<PendingAnswer>();
  {
    const std::scoped_lock lock(mutex_);
    question.ticket = ++tickets_;
    questions_.emplace(question.ticket, pending);
  }
  send(std::move(question));
  shell.wait(pending->arrived);
  const wire::Unpacker unpacker(std::move(pending->answer.store), shell.session().builtins());
  return value_or_throw(unpack_outcome(unpacker, pending->answer.ending));
}

// The rest runs with the mutex held.

void Link::serve() {
  std::unique_lock lock(mutex_);
  while (!is_closing_ || channel_.backlog() > 0) {
    try {
      serve_once(lock);
    } catch (const wire::Malformed& problem) {
      lose_front_end(problem.what());
    } catch (const std::bad_alloc&) {
      lose_front_end("more than there is memory for");
    }
  }
}

void Link::serve_once(std::unique_lock<std::mutex>& lock) {
  const bool takes_output = channel_.backlog() < backlog_limit && !is_closing_;
  const auto output_interest = [&](std::size_t stream) {
    return pollfd{.fd = takes_output ? outputs_[stream].get() : -1, .events = POLLIN};
  };
  std::array interests{
      output_interest(0),       output_interest(1),
      input_.interest(),        channel_.write_interest(),
      channel_.read_interest(), pollfd{.fd = wake_up_.descriptor(), .events = POLLIN}};
  lock.unlock();
  ::poll(interests.data(), interests.size(), static_cast<int>(heartbeat_period.count()));
  lock.lock();
  const auto& [output, errors, input, outgoing, incoming, wake_up] = interests;
  if (wake_up.revents != 0) {
    wake_up_.answer();
  }
  if (output.revents != 0) {
    relay_output(0);
  }
  if (errors.revents != 0) {
    relay_output(1);
  }
  if (input.revents != 0) {
    note_taken(input_.pass_on());
  }
  if (outputs_[0] && channel_.backlog() == 0 && os::Clock::now() >= next_heartbeat_) {
    next_heartbeat_ = os::Clock::now() + heartbeat_period;
    channel_.send(wire::Alive{});
  }
  channel_.write_backlog();
  if (incoming.revents != 0) {
    channel_.read_more();
    while (std::optional<wire::Message> message = channel_.next()) {
      receive(std::move(*message));
    }
    if (channel_.has_ended()) {
      lose_front_end({});
    }
  }
}

void Link::receive(wire::Message message) {
  if (!is_greeted_) {
    const auto* hello = std::get_if<wire::Hello>(&message);
    wire::require(hello != nullptr && !hello->from_engine, "no greeting");
    wire::require(hello->version == greeting_.version && hello->build == greeting_.build,
                  "the greeting of another version of leat");
    is_greeted_ = true;
  } else if (auto* input = std::get_if<wire::Input>(&message)) {
    input_.receive(std::move(input->bytes));
  } else if (std::holds_alternative<wire::Cancel>(message)) {
    wire::require(latest_cancellation_ != nullptr, "a cancellation of nothing");
    latest_cancellation_->cancel();
  } else if (auto* answer = std::get_if<wire::Answer>(&message)) {
    const auto question = questions_.extract(answer->ticket);
    wire::require(!question.empty(), "an answer to no question");
    question.mapped()->answer = std::move(*answer);
    question.mapped()->arrived.set();
  } else {
    latest_cancellation_ = std::make_shared<Cancellation>();
    requests_.push_back({std::move(message), latest_cancellation_});
    running_.push_back(latest_cancellation_);
    std::erase_if(running_, [](const auto& cancellation) { return cancellation.expired(); });
    news_->set();
  }
}

void Link::lose_front_end(std::string complaint) {
  channel_.close();
  is_lost_ = true;
  complaint_ = std::move(complaint);
  for (const std::weak_ptr<Cancellation>& request : running_) {
    if (const std::shared_ptr<Cancellation> cancellation = request.lock()) {
      cancellation->cancel();
    }
  }
  news_->set();
}

std::size_t Link::relay_output(std::size_t stream) {
  std::string bytes = wire::read_chunk(outputs_[stream].get()).value_or("");
  const std::size_t size = bytes.size();
  if (size > 0) {
    channel_.send(wire::Output{stream == 1, std::move(bytes)});
  }
  return size;
}

void Link::note_taken(std::size_t count) {
  if (count > 0) {
    channel_.send(wire::Took{static_cast<std::uint32_t>(count)});
  }
}

} // namespace leat::shell::remote
