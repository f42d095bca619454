// Building text, and the text of a scalar.
#pragma once

#include "value/number.hpp"
#include "value/value.hpp"

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>

namespace leat {

/// Adds to the end of a String, in amortised O(1) for each byte. `more` may be a part of it.
void append_text(Value& text, std::string_view more);

/// A String of this many bytes, to be filled through `own_bytes`.
Value blank_string(std::size_t size);

/// The content of a String or of Bytes as the other kind. A long one is not copied.
Value as_string(Value text);
Value as_bytes(Value text);

/// Cuts a String down to its first bytes, without copying a long one.
void shorten_text(Value& text, std::size_t size);

/// The same as `Value::string(text.substr(0, size))`. Where the text goes on past a short start, it
/// takes no branch on the size, which for words or cells a processor cannot predict.
inline Value string_from_start(std::string_view text, std::size_t size) {
  constexpr std::size_t longest = Value::longest_short_string;
  if (size > longest || text.size() <= longest) [[unlikely]] {
    return Value::string(text.substr(0, size));
  }
  __uint128_t bytes = 0;
  std::memcpy(&bytes, text.data(), sizeof bytes);
  bytes &= (__uint128_t{1} << (8 * size)) - 1;
  bytes = (bytes << 8U) | (static_cast<std::size_t>(Tag::short_string) + size);
  return Value::from_words(static_cast<std::uint64_t>(bytes),
                           static_cast<std::uint64_t>(bytes >> 64U));
}

/// A String's bytes, to be changed. They are copied first if another value can see them.
std::span<char> own_bytes(Value& text);

/// Whether two Strings are equal.
inline bool same_text(const Value& left, const Value& right) {
  if (left.head() == right.head()) {
    return left.word() == right.word();
  }
  constexpr auto marks = static_cast<unsigned>(Tag::counted) | static_cast<unsigned>(Tag::verbatim);
  return ((left.head() | right.head()) & marks) != 0 && left.as_text() == right.as_text();
}

/// A String like any other, that a decoder found written without quotes, as a date is, and that
/// an encoder may write so again. Whatever is computed from it is plain.
Value verbatim_string(std::string_view text);

inline bool is_verbatim(const Value& value) {
  return (value.head() & static_cast<unsigned>(Tag::verbatim)) != 0;
}

/// The text of a Bool, a number or a String, without allocating. The scalar must outlive it.
class ScalarText {
public:
  explicit ScalarText(const Value& scalar);
  ScalarText(const ScalarText&) = delete;
  ScalarText& operator=(const ScalarText&) = delete;

  std::string_view view() const { return view_; }

private:
  NumberDigits digits_;
  std::string_view view_;
};

/// Writes a Bool, a number or a String as a splice does. A number from a door keeps its spelling.
void write_scalar(std::string& out, const Value& scalar);

std::string scalar_text(const Value& scalar);

/// The same as a String value. A String is given back as it is.
Value scalar_string(Value scalar);

} // namespace leat
