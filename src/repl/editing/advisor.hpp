// What the editor asks of the language. The editor itself knows nothing of leat.
#pragma once

#include "base/source.hpp"
#include "repl/completion/candidate.hpp"
#include "repl/display/style.hpp"

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace leat::repl {

struct Highlight {
  Span span;
  Role role = Role::plain;
};

/// Why the text would be refused.
struct Problem {
  std::vector<Span> spans;
  std::string message;
};

class Advisor {
public:
  virtual ~Advisor() = default;

  virtual std::vector<Highlight> highlight(std::string_view text) = 0;

  /// Whether the text ends inside something that more lines could finish.
  virtual bool is_open(std::string_view text) = 0;

  /// How many levels a line that follows the text is indented by, or nothing inside quotes.
  virtual std::optional<std::size_t> depth_after(std::string_view text) = 0;

  /// It may take longer than a key should wait.
  virtual std::optional<Problem> find_problem(std::string_view text) = 0;

  virtual Completions complete(std::string_view text, std::size_t cursor) = 0;
};

} // namespace leat::repl
