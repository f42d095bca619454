// A walk back through the entries that match, and forward again. Up and Ctrl-R both take one.
#pragma once

#include "repl/history/history.hpp"

#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

namespace leat::repl {

/// It meets each distinct entry once.
class HistoryWalk {
public:
  HistoryWalk(History& history, std::string wanted, History::Match match);

  const std::string& wanted() const { return wanted_; }

  /// Null before the first step back.
  const History::Found* current() const { return steps_.empty() ? nullptr : &steps_.back(); }

  /// Each is false if there is no such step to take.
  bool step_back();
  bool step_forward();

private:
  History* history_;
  std::string wanted_;
  History::Match match_;
  std::vector<History::Found> steps_;
  std::unordered_set<std::string> seen_;
};

} // namespace leat::repl
