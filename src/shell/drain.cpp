#include "shell/drain.hpp"

#include "shell/output.hpp"
#include "shell/system.hpp"

#include <unistd.h>

#include <array>
#include <cerrno>

namespace leat::shell {

Drain::Drain(std::shared_ptr<Sink> sink) : sink_(std::move(sink)), pipe_(open_pipe()) {}

void Drain::pump() {
  std::array<char, Output::capacity> chunk;
  const ssize_t count = ::read(read_end(), chunk.data(), chunk.size());
  if (count > 0) {
    sink_->append({chunk.data(), static_cast<std::size_t>(count)}, nullptr);
  } else if (count == 0 || errno != EINTR) {
    pipe_.read_end.close();
  }
}

bool Drain::must_reach_end() const {
  return read_end() >= 0 && dynamic_cast<const CaptureSink*>(sink_.get()) != nullptr;
}

void Drain::let_go() {
  if (read_end() < 0) {
    return;
  }
  start_thread_for([pipe = std::make_shared<os::Descriptor>(std::move(pipe_.read_end))] {
    std::array<char, Output::capacity> chunk;
    for (ssize_t count = 1; count > 0 || (count < 0 && errno == EINTR);) {
      count = ::read(pipe->get(), chunk.data(), chunk.size());
    }
  }).detach();
}

int descriptor_for(const std::shared_ptr<Sink>& sink, std::vector<Drain>& drains) {
  if (const int descriptor = sink->descriptor(); descriptor >= 0) {
    return descriptor;
  }
  for (Drain& drain : drains) {
    if (&drain.sink() == sink.get()) {
      return drain.write_end().get();
    }
  }
  return drains.emplace_back(sink).write_end().get();
}

void close_write_ends(std::vector<Drain>& drains) {
  for (Drain& drain : drains) {
    drain.write_end().close();
  }
}

} // namespace leat::shell
