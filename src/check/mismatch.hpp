// Puts a failed unification into words.
#pragma once

#include "base/diagnostic.hpp"
#include "types/unify.hpp"

#include <string>
#include <utility>
#include <vector>

namespace leat::check {

/// The two sides of a mismatch, as the message calls them.
struct Parties {
  /// What needs the type, such as "`add`" or "a condition".
  std::string needer;
  /// What was given, such as "`'one'`".
  std::string subject;
  types::Type found;
  types::Type wanted;
};

struct Explanation {
  const ErrorCode* code = nullptr;
  std::string message;
  /// For the place where the two met.
  std::string label;
  /// The other places that took part.
  std::vector<std::pair<types::Origin, std::string>> sources;
  std::string hint;
};

Explanation explain(types::Store& store, const types::Mismatch& mismatch, const Parties& parties);

/// Where the text that stood for a number is a bare `0.50` or `1e3`, makes the hint say so.
void advise_on_numeral_text(Diagnostic& diagnostic);

/// " in `a.b`" for a mismatch inside fields, and nothing for one at the top.
std::string within_path(const types::Mismatch& mismatch);

/// The labels that a record or variant may have.
std::vector<std::string_view> labels_of(types::Store& store, types::Type type);

} // namespace leat::check
