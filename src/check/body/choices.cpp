#include "check/body/choices.hpp"

#include <algorithm>
#include <utility>

namespace leat::check {
namespace {

/// Choices mostly wait on earlier ones, so a few sweeps are enough, and keep the work linear.
constexpr int most_sweeps = 4;
constexpr std::size_t most_choices_to_resweep = 64;

} // namespace

void Choices::add(Choice choice) {
  if (!choice.settle(false)) {
    waiting_.push_back(std::move(choice));
  }
}

// The function is moved out while it runs, since it may add choices.
bool Choices::attempt(std::size_t position, bool forced) {
  auto settle = std::exchange(waiting_[position].settle, nullptr);
  if (!settle) {
    return false;
  }
  if (settle(forced)) {
    return true;
  }
  waiting_[position].settle = std::move(settle);
  return false;
}

void Choices::forget_settled(std::size_t mark) {
  const auto first = waiting_.begin() + static_cast<std::ptrdiff_t>(mark);
  const auto is_settled = [](const Choice& choice) { return !choice.settle; };
  waiting_.erase(std::remove_if(first, waiting_.end(), is_settled), waiting_.end());
}

void Choices::retry(std::size_t mark) {
  bool progressed = true;
  for (int sweep = 0; progressed && sweep < most_sweeps; ++sweep) {
    progressed = false;
    for (std::size_t at = mark; at < waiting_.size(); ++at) {
      progressed = attempt(at, false) || progressed;
    }
  }
}

void Choices::leave_let(std::size_t mark, types::Store& store, types::Level level) {
  retry(mark);
  for (std::size_t at = mark; at < waiting_.size(); ++at) {
    const types::Type awaited = waiting_[at].yields_to_let;
    const bool forced = awaited && store.is_variable(awaited) && store[awaited].level > level;
    if (waiting_[at].settle && !attempt(at, forced)) {
      for (const types::Type type : waiting_[at].held) {
        store.lower(type, level);
      }
    }
  }
  forget_settled(mark);
}

void Choices::settle_all() {
  retry(0);
  forget_settled(0);
  for (std::size_t at = 0; at < waiting_.size(); ++at) {
    if (attempt(at, true) && waiting_.size() - at <= most_choices_to_resweep) {
      retry(at);
    }
  }
  waiting_.clear();
}

} // namespace leat::check
