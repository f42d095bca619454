#include "os/signals.hpp"

#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>

namespace leat::os {

namespace {

std::atomic<unsigned> interrupt_count = 0;
std::atomic<int> latest_interrupt = 0;
std::atomic<bool> latest_was_typed = false;
std::atomic<Waker*> interrupt_waker = nullptr;
std::atomic<pid_t> catching_process = 0;

void on_interrupt(int signal, siginfo_t* info, void* /*context*/) {
  // A child shares these flags until it starts its program, and must not touch them.
  if (::getpid() != catching_process) {
    die_of(signal);
  }
  const int saved_error = errno;
  latest_interrupt = signal;
  latest_was_typed = signal == SIGINT && info->si_code == SI_KERNEL;
  ++interrupt_count;
  if (Waker* waker = interrupt_waker) {
    waker->wake();
  }
  errno = saved_error;
}

void set_handler(int signal, void (*handler)(int)) {
  struct sigaction action{};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  ::sigaction(signal, &action, nullptr);
}

} // namespace

void prepare_signals() {
  // Unlike an ignored signal, a handled one goes back to its default in a new program.
  set_handler(SIGPIPE, [](int) {});
  set_handler(SIGXFSZ, [](int) {});
  set_handler(SIGCHLD, SIG_DFL);
}

void catch_interrupts() {
  catching_process = ::getpid();
  struct sigaction action{};
  action.sa_sigaction = on_interrupt;
  action.sa_flags = SA_SIGINFO;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction inherited{};
    ::sigaction(signal, nullptr, &inherited);
    if (inherited.sa_handler != SIG_IGN) {
      ::sigaction(signal, &action, nullptr);
    }
  }
}

Waker* wake_on_interrupts(Waker* waker) {
  return interrupt_waker.exchange(waker);
}

Interrupts interrupts() {
  return {.count = interrupt_count, .signal = latest_interrupt, .from_terminal = latest_was_typed};
}

void die_of(int signal) {
  set_handler(signal, SIG_DFL);
  sigset_t only{};
  ::sigemptyset(&only);
  ::sigaddset(&only, signal);
  ::sigprocmask(SIG_UNBLOCK, &only, nullptr);
  ::kill(::getpid(), signal);
  // The first process of a container is immune to its own signals.
  ::_exit(128 + signal);
}

std::string signal_name(int signal) {
  const char* name = ::sigabbrev_np(signal);
  return name != nullptr ? std::string("SIG") + name : "signal " + std::to_string(signal);
}

} // namespace leat::os
