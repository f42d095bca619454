// The part of a shell that waits, keeps time and runs cleanups.
#include "shell/jobs/job_control.hpp"
#include "shell/outcome.hpp"
#include "shell/shell.hpp"
#include "shell/stray_groups.hpp"
#include "shell/unwinding.hpp"

#include <algorithm>
#include <ctime>

namespace leat::shell {

namespace {

os::Clock::time_point time_after(double seconds) {
  constexpr double a_century = 3.2e9;
  const std::chrono::duration<double> delay(std::clamp(seconds, 0.0, a_century));
  return os::Clock::now() + std::chrono::ceil<os::Clock::duration>(delay);
}

/// Runs a cleanup while `first` unwinds, and throws whichever ending matters more.
[[noreturn]] void clean_up_after(Shell& shell, const std::exception_ptr& first,
                                 const std::function<void()>& cleanup) {
  try {
    cleanup();
  } catch (const Failure& failure) {
    report(shell, failure.diagnostic);
    if (const auto exit = exception_as<Exit>(first); exit && exit->status == 0) {
      throw Exit{failure.status};
    }
  } catch (...) {
    if (!exception_as<Interrupted>(first) && !exception_as<Cancelled>(first)) {
      throw;
    }
  }
  std::rethrow_exception(first);
}

} // namespace

void Shell::attend() {
  stopping_.attend();
  if (scope_.job) {
    scope_.job->checkpoint();
  }
}

void Shell::wait(const os::Event& event) {
  flush();
  while (!event.wait()) {
    attend();
  }
}

void Shell::sleep(double seconds) {
  flush();
  const auto end = time_after(seconds).time_since_epoch();
  const auto whole = std::chrono::floor<std::chrono::seconds>(end);
  const timespec until{.tv_sec = whole.count(), .tv_nsec = (end - whole).count()};
  while (::clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, nullptr) == EINTR) {
    attend();
  }
}

std::optional<Value> Shell::run_until(double seconds, const Body& body) {
  const auto strays = std::make_shared<StrayGroups>(scope_.strays);
  const AtExit undo(
      [this, outer = std::exchange(scope_.strays, strays)] { scope_.strays = outer; });
  const Obligation to_keep_time(*this);
  const Attention::Limit limit(stopping_, time_after(seconds));
  try {
    poll();
    return body();
  } catch (const Expired& expired) {
    strays->end();
    if (expired.identity != &limit) {
      throw;
    }
    return std::nullopt;
  } catch (const Interrupted&) {
    strays->end();
    throw;
  }
}

Value Shell::guard(const Body& body, const std::function<void()>& cleanup) {
  const auto shielded_cleanup = [&] {
    const Attention::Shield shield(stopping_);
    cleanup();
  };
  Value result;
  std::exception_ptr ending;
  try {
    const Obligation to_clean_up(*this);
    result = body();
  } catch (...) {
    ending = std::current_exception();
  }
  if (ending) {
    const Obligation to_go_on_unwinding(*this);
    clean_up_after(*this, ending, shielded_cleanup);
  }
  shielded_cleanup();
  poll();
  return result;
}

} // namespace leat::shell
