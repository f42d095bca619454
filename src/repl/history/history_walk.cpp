#include "repl/history/history_walk.hpp"

#include <utility>

namespace leat::repl {

HistoryWalk::HistoryWalk(History& history, std::string wanted, History::Match match)
    : history_(&history), wanted_(std::move(wanted)), match_(match) {
  if (match == History::Match::prefix) {
    seen_.insert(wanted_);
  }
}

bool HistoryWalk::step_back() {
  History::Position before = steps_.empty() ? History::newest : steps_.back().position;
  while (auto found = history_->find(wanted_, match_, before)) {
    if (seen_.insert(found->entry).second) {
      steps_.push_back(std::move(*found));
      return true;
    }
    before = found->position;
  }
  return false;
}

bool HistoryWalk::step_forward() {
  if (steps_.empty()) {
    return false;
  }
  seen_.erase(steps_.back().entry);
  steps_.pop_back();
  return true;
}

} // namespace leat::repl
