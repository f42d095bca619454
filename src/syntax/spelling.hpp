// How names, numerals and blanks are spelt. Tools that write source ask here too.
#pragma once

#include "syntax/tree.hpp"

#include <array>
#include <cstddef>
#include <string>
#include <string_view>

namespace leat::syntax {

constexpr bool is_digit(char character) {
  return character >= '0' && character <= '9';
}

constexpr bool is_letter(char character) {
  return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z');
}

constexpr bool starts_name(char character) {
  return is_letter(character) || character == '_';
}

/// Space within a line. A carriage return counts, so that CRLF changes nothing.
constexpr bool is_blank(char character) {
  return character == ' ' || character == '\t' || character == '\r';
}

constexpr bool is_space(char character) {
  return is_blank(character) || character == '\n';
}

/// A set of bytes that takes one load to test.
class ByteSet {
public:
  /// NUL stands for the end of the text.
  static constexpr bool with_end = true;

  consteval explicit ByteSet(std::string_view members, bool has_end = false) {
    has_[0] = has_end;
    for (const char member : members) {
      has_[static_cast<unsigned char>(member)] = true;
    }
  }

  constexpr bool operator()(char byte) const { return has_[static_cast<unsigned char>(byte)]; }

private:
  std::array<bool, 256> has_{};
};

/// A name may also hold a `-` that a letter follows.
inline constexpr ByteSet
    is_name_character("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_");

/// The name that the text starts with, which may be empty.
constexpr std::string_view leading_name(std::string_view text) {
  if (text.empty() || !starts_name(text.front())) {
    return {};
  }
  std::size_t end = 1;
  while (end < text.size() &&
         (is_name_character(text[end]) ||
          (text[end] == '-' && end + 1 < text.size() && is_letter(text[end + 1])))) {
    ++end;
  }
  return {text.data(), end};
}

constexpr bool is_name(std::string_view text) {
  return !text.empty() && leading_name(text).size() == text.size();
}

/// Names without any are by custom the environment's, or a here-document's marker.
constexpr bool has_lower_case(std::string_view name) {
  return name.find_first_of("abcdefghijklmnopqrstuvwxyz") != std::string_view::npos;
}

constexpr bool is_reserved(std::string_view name) {
  return name == "with" || name == "resume" || name == "param";
}

/// The `a` or `a.b.c` that the text starts with, which may be empty.
std::string_view leading_dotted_name(std::string_view text);

/// How many `#` open the raw text that this starts with, or 0 if it starts with none.
std::size_t raw_quote_marks(std::string_view text);

/// The text with each CRLF as LF.
std::string with_plain_line_ends(std::string_view text);

/// Whether a bare word is an `integer`, a `floating`, a `boolean` or just `text`.
Kind bare_word_kind(std::string_view word);

/// Whether the node is written in single quotes, raw or not.
bool is_single_quoted(const Tree& tree, NodeId node);

} // namespace leat::syntax
