// Where decoders read, and how they say that what they read is malformed.
#pragma once

#include "value/failure.hpp"

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace leat::codec {

/// Whether a byte of UTF-8 is the first of its character.
constexpr bool starts_character(char byte) {
  return (static_cast<unsigned char>(byte) >> 6U) != 2;
}

/// The length of the longest start of the text that is UTF-8 and has no NUL.
std::size_t plain_text_length(std::string_view text);

/// A hint for a line that has what text picks up from web pages and chats, or else the usual hint.
std::string hint_for_line(std::string_view text, std::size_t line, std::string_view usual_hint);

class Source {
public:
  Source() = default;
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;
  virtual ~Source() = default;

  /// Waits for some bytes, and gives their count, which is 0 only at the end.
  virtual std::size_t read(std::span<char> into) = 0;

  /// Whether `read` would give bytes without waiting.
  virtual bool is_ready() = 0;
};

/// Who reads what, for messages: `from-json` and `pods.json`.
struct Origin {
  std::string_view decoder;
  std::string_view input;

  /// "line 5 of pods.json", with the column too unless it is 0. Both count from 1.
  std::string place(std::size_t line, std::size_t column = 0) const;

  Failure malformed(std::size_t line, std::size_t column, std::string_view problem,
                    std::string hint = {}) const;
  Failure too_deep(std::size_t line, std::size_t column) const;
  Failure too_long(std::size_t line) const;
  Failure no_document() const;
  Failure not_utf8(std::size_t line, std::size_t column, char byte) const;
};

/// A place in a text that is read a piece at a time. Both count from 1, the column in characters.
struct TextPosition {
  std::size_t line = 1;
  std::size_t column = 1;

  void advance(std::string_view text);
};

/// Reads a source a piece at a time. The pieces start small, so that a small input costs little.
class PieceReader {
public:
  static constexpr std::size_t largest_piece = std::size_t{128} * 1024;

  /// The piece lasts until the next call, and is empty only at the end.
  std::string_view next(Source& source);

private:
  std::string buffer_;
  bool was_filled_ = true;
};

/// Another source's text as UTF-8: a byte-order mark is skipped, and UTF-16 that has one converted.
class TextSource final : public Source {
public:
  TextSource(Source& bytes, const Origin& origin);

  std::size_t read(std::span<char> into) override;
  bool is_ready() override;

  /// All that is left, which must be UTF-8.
  std::string read_all();

private:
  void convert_more();

  Source& bytes_;
  Origin origin_;
  PieceReader pieces_;
  bool is_utf16_ = false;
  bool is_big_endian_ = false;
  bool has_ended_ = false;
  /// UTF-16 that has been read but not converted.
  std::string unconverted_;
  /// Text that has been read but not given out, and where it ends.
  std::string text_;
  std::string_view unread_;
  TextPosition converted_up_to_;
};

} // namespace leat::codec
