#include "repl/completion/candidate.hpp"

#include <algorithm>
#include <cctype>
#include <map>
#include <utility>

namespace leat::repl {

bool starts_in_any_case(std::string_view label, std::string_view start) {
  const auto lower = [](unsigned char byte) { return std::tolower(byte); };
  return std::ranges::equal(label.substr(0, start.size()), start, {}, lower, lower);
}

void keep_matching(std::vector<Candidate>& candidates, std::string_view start) {
  const auto is_exact = [&](const Candidate& each) { return each.label.starts_with(start); };
  const bool has_exact = std::ranges::any_of(candidates, is_exact);
  std::erase_if(candidates, [&](const Candidate& each) {
    return has_exact ? !is_exact(each) : !starts_in_any_case(each.label, start);
  });
}

void sort_by_label(std::vector<Candidate>& candidates) {
  std::map<std::string, Candidate> by_label;
  for (const Candidate& candidate : candidates) {
    by_label.try_emplace(candidate.label, candidate);
  }
  candidates.clear();
  for (auto& [label, candidate] : by_label) {
    candidates.push_back(std::move(candidate));
  }
}

} // namespace leat::repl
