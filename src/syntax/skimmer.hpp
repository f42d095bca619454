// A rough reading that follows only quotes, comments and brackets. It looks ahead where the parser
// has not been, and finds the end of a statement that the parser could not read.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace leat::syntax {

class Skimmer {
public:
  Skimmer(std::string_view text, std::uint32_t begin) : text_(text), position_(begin) {}

  /// Passes one character, comment or single-quoted text. It stays and gives false at the end of
  /// the text, and at a closing bracket that does not match.
  bool step();

  std::uint32_t position() const { return static_cast<std::uint32_t>(position_); }

  bool at_end() const { return position_ == text_.size(); }

  /// Where each quote and bracket that is still open starts, outermost first.
  const std::vector<std::uint32_t>& open() const { return open_; }

private:
  void advance(std::size_t length);
  void step_in_double_quotes();
  void pass_single_quotes(std::size_t marks);
  void pass_number_signs();

  std::string_view text_;
  std::size_t position_;
  /// Just after the last closing bracket, where in quotes a `[` goes on indexing.
  std::size_t closed_at_ = 0;
  std::vector<std::uint32_t> open_;
};

/// Where the quote closes that `marks` number signs and a `'` open at `opener`, or npos.
std::size_t find_closing_quote(std::string_view text, std::size_t opener, std::size_t marks);

} // namespace leat::syntax
