// What the shell asks of the system for its own use. Each refusal is thrown as a `Failure`.
#pragma once

#include "os/descriptor.hpp"
#include "os/doorbell.hpp"
#include "value/failure.hpp"

#include <functional>
#include <string_view>
#include <thread>
#include <utility>

namespace leat::shell {

/// Says `cannot ACTION: REASON`.
Failure system_failure(std::string_view action, int error);

/// The result's value, or a throw of that failure.
template <typename Made>
Made needed_to(std::string_view action, os::Result<Made> result) {
  if (!result) {
    throw system_failure(action, result.error());
  }
  if constexpr (!std::is_void_v<Made>) {
    return std::move(*result);
  }
}

os::Pipe open_pipe();

/// Takes the access mode of `open`.
os::Descriptor open_null_device(int mode);

std::thread start_thread_for(std::function<void()> work);

} // namespace leat::shell
