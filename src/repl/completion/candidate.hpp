// What Tab can put in the line.
#pragma once

#include "repl/display/style.hpp"

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace leat::repl {

struct Candidate {
  /// As the menu shows it.
  std::string label;
  /// As it is written in the line, quoted if need be.
  std::string text;
  /// Follows the text once it is the only choice: a space, a closing quote or bracket.
  std::string ending;
  /// A type, or a glimpse of a value.
  std::string detail;
  Role role = Role::plain;
};

/// Each candidate's text replaces the line from `begin` to the cursor.
struct Completions {
  std::size_t begin = 0;
  std::vector<Candidate> candidates;
};

bool starts_in_any_case(std::string_view label, std::string_view start);

/// Keeps those whose label starts as typed, or if there are none, so in another letter case.
void keep_matching(std::vector<Candidate>& candidates, std::string_view start);

/// Of several with one label, only the first stays.
void sort_by_label(std::vector<Candidate>& candidates);

} // namespace leat::repl
