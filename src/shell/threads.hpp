// Starting a thread, which the system may refuse.
#pragma once

#include <functional>
#include <thread>

namespace leat::shell {

/// Throws a `Failure` if the system has no thread to give.
std::thread start_thread_for(std::function<void()> work);

} // namespace leat::shell
