#include "shell/jobs/signal_watcher.hpp"

#include "shell/system.hpp"

#include <pthread.h>

#include <csignal>

namespace leat::shell {

SignalWatcher::SignalWatcher(JobTable& jobs) {
  sigset_t watched{};
  ::sigemptyset(&watched);
  for (const int signal :
       {SIGINT, SIGQUIT, SIGTSTP, SIGTTIN, SIGTTOU, SIGHUP, SIGTERM, SIGWINCH, SIGCHLD}) {
    ::sigaddset(&watched, signal);
  }
  ::pthread_sigmask(SIG_BLOCK, &watched, nullptr);

  // A child that stopped before it became its program would freeze the thread that starts it. This
  // handler covers that moment, and gives way to the default in the program.
  struct sigaction harmless{};
  harmless.sa_handler = [](int /*signal*/) {};
  for (const int signal : {SIGTSTP, SIGTTIN, SIGTTOU}) {
    ::sigaction(signal, &harmless, nullptr);
  }
  // Programs must hear the keyboard, even if this shell was started deaf to it.
  for (const int signal : {SIGINT, SIGQUIT}) {
    static_cast<void>(std::signal(signal, SIG_DFL));
  }

  thread_ = start_thread_for([this, watched, &jobs] {
    for (int signal = 0; ::sigwait(&watched, &signal) == 0 && !is_over_;) {
      jobs.on_signal(signal);
    }
  });
}

SignalWatcher::~SignalWatcher() {
  is_over_ = true;
  ::pthread_kill(thread_.native_handle(), SIGWINCH);
  thread_.join();
}

} // namespace leat::shell
