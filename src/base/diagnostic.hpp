// Diagnostics as plain data, and their rendering for people.
#pragma once

#include "base/error_code.hpp"
#include "base/source.hpp"

#include <cstdint>
#include <string>
#include <vector>

namespace leat {

enum class Severity : std::uint8_t { error, warning };

struct Label {
  Location location;
  std::string text;
};

/// An edit that an editor may offer: the text replaces the first label's range.
struct Fix {
  std::string replacement;
};

struct Diagnostic {
  std::string code;
  std::string message;
  /// The first label is the primary one.
  std::vector<Label> labels;
  std::string hint;
  std::vector<Fix> fixes;
  Severity severity = Severity::error;
};

/// The message, each label's place and source line with carets, and the hint. Long lines are cut
/// around their carets, and control characters are escaped.
std::string render(const Diagnostic& diagnostic, bool colour);

} // namespace leat
