#include "codec/source.hpp"

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "codec/limits.hpp"

#include <boost/locale/encoding_utf.hpp>
#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <utility>

namespace leat::codec {

namespace {

/// Counts in a byte for a short stretch at a time, which compilers turn into vector code.
template <typename Test>
std::size_t count_bytes(std::string_view text, Test test) {
  constexpr std::size_t stretch = 128;
  std::size_t total = 0;
  for (; text.size() >= stretch; text.remove_prefix(stretch)) {
    std::uint8_t count = 0;
    for (std::size_t at = 0; at < stretch; ++at) {
      count += test(text[at]) ? 1 : 0;
    }
    total += count;
  }
  return total + static_cast<std::size_t>(std::ranges::count_if(text, test));
}

std::u16string utf16_units(std::string_view bytes, bool is_big_endian) {
  std::u16string units(bytes.size() / 2, u'\0');
  const std::size_t high = is_big_endian ? 0 : 1;
  for (std::size_t unit = 0; unit < units.size(); ++unit) {
    const unsigned high_byte = static_cast<unsigned char>(bytes[(2 * unit) + high]);
    const unsigned low_byte = static_cast<unsigned char>(bytes[(2 * unit) + 1 - high]);
    units[unit] = static_cast<char16_t>((high_byte << 8U) | low_byte);
  }
  return units;
}

} // namespace

std::size_t plain_text_length(std::string_view text) {
  return valid_utf8_length(text.substr(0, text.find('\0')));
}

std::string hint_for_line(std::string_view text, std::size_t line, std::string_view usual_hint) {
  for (; line > 1 && text.contains('\n'); --line) {
    text.remove_prefix(text.find('\n') + 1);
  }
  text = text.substr(0, text.find('\n'));
  if (text.starts_with("```")) {
    return "take away the Markdown fence around the data";
  }
  if (text.contains("\u00a0")) {
    return "there is a no-break space near here, which only looks like a space";
  }
  return std::string(usual_hint);
}

std::string Origin::place(std::size_t line, std::size_t column) const {
  return column == 0 ? fmt::format("line {} of {}", line, input)
                     : fmt::format("line {}, column {} of {}", line, column, input);
}

Failure Origin::malformed(std::size_t line, std::size_t column, std::string_view problem,
                          std::string hint) const {
  return {failures::malformed, fmt::format("{}: {}: {}", decoder, place(line, column), problem),
          std::move(hint)};
}

Failure Origin::too_deep(std::size_t line, std::size_t column) const {
  return {failures::limit,
          fmt::format("{}: {}: the data nests more than 1,000 deep", decoder, place(line, column)),
          "no deeper document can be read"};
}

Failure Origin::too_long(std::size_t line) const {
  return {failures::limit,
          fmt::format("{}: {}: one text would be longer than 1 GiB", decoder, place(line)),
          "check that the input is in this decoder's format"};
}

Failure Origin::no_document() const {
  return {failures::malformed,
          fmt::format("{}: {} is empty, and empty input is not a document", decoder, input),
          fmt::format("if nothing is a valid answer, give a default: `{} ? default`", decoder)};
}

Failure Origin::not_utf8(std::size_t line, std::size_t column, char byte) const {
  if (byte == '\0') {
    return malformed(line, column, "a NUL byte: this is not UTF-8 text",
                     "if it is UTF-16 without a byte-order mark, convert it first: `iconv -f "
                     "UTF-16LE -t UTF-8`");
  }
  return malformed(line, column,
                   fmt::format("the byte 0x{:02X} is not UTF-8, so the text has another encoding",
                               static_cast<unsigned char>(byte)),
                   "save it as UTF-8, or convert it first, as in `iconv -f WINDOWS-1252 -t UTF-8`");
}

void TextPosition::advance(std::string_view text) {
  if (const std::size_t first_end = text.find('\n'); first_end != std::string_view::npos) {
    line += count_bytes(text.substr(first_end), [](char byte) { return byte == '\n'; });
    column = 1;
    text.remove_prefix(text.rfind('\n') + 1);
  }
  column += count_bytes(text, [](char byte) { return starts_character(byte); });
}

std::string_view PieceReader::next(Source& source) {
  constexpr std::size_t first_piece = 4096;
  if (was_filled_) {
    buffer_.resize(std::clamp(buffer_.size() * 4, first_piece, largest_piece));
  }
  const std::size_t count = source.read(buffer_);
  was_filled_ = count == buffer_.size();
  return {buffer_.data(), count};
}

TextSource::TextSource(Source& bytes, const Origin& origin) : bytes_(bytes), origin_(origin) {
  const auto may_become_a_mark = [&] {
    return text_ == "\xff" || text_ == "\xfe" ||
           (text_.size() < byte_order_mark.size() && byte_order_mark.starts_with(text_));
  };
  while (!has_ended_ && may_become_a_mark()) {
    const std::string_view piece = pieces_.next(bytes_);
    has_ended_ = piece.empty();
    text_ += piece;
  }
  is_big_endian_ = text_.starts_with("\xfe\xff");
  is_utf16_ = is_big_endian_ || text_.starts_with("\xff\xfe");
  if (is_utf16_) {
    unconverted_ = text_.substr(2);
  } else {
    unread_ = std::string_view(text_).substr(
        text_.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
  }
}

void TextSource::convert_more() {
  std::u16string units = utf16_units(unconverted_, is_big_endian_);
  if (!units.empty() && (units.back() & 0xfc00U) == 0xd800) {
    units.pop_back();
  }
  const auto broken = [&](std::string_view problem) {
    return origin_.malformed(converted_up_to_.line, 0, problem,
                             "it starts with UTF-16's byte-order mark; save it again as UTF-8");
  };
  if (units.empty()) {
    const std::string_view piece = pieces_.next(bytes_);
    has_ended_ = piece.empty();
    if (has_ended_ && !unconverted_.empty()) {
      throw broken("the UTF-16 text ends in the middle of a character");
    }
    unconverted_ += piece;
    return;
  }
  try {
    text_ = boost::locale::conv::utf_to_utf<char>(units, boost::locale::conv::stop);
  } catch (const boost::locale::conv::conversion_error&) {
    throw broken("the UTF-16 text from here on holds half of a surrogate pair");
  }
  unconverted_.erase(0, 2 * units.size());
  unread_ = text_;
  converted_up_to_.advance(text_);
}

std::size_t TextSource::read(std::span<char> into) {
  while (is_utf16_ && unread_.empty() && !has_ended_) {
    convert_more();
  }
  if (unread_.empty()) {
    return has_ended_ ? 0 : bytes_.read(into);
  }
  const std::size_t count = unread_.copy(into.data(), into.size());
  unread_.remove_prefix(count);
  return count;
}

bool TextSource::is_ready() {
  return !unread_.empty() || (!is_utf16_ && !has_ended_ && bytes_.is_ready());
}

std::string TextSource::read_all() {
  std::string text;
  PieceReader reader;
  for (std::string_view piece = reader.next(*this); !piece.empty(); piece = reader.next(*this)) {
    if (text.size() + piece.size() > longest_text) {
      throw origin_.too_long(1);
    }
    text += piece;
  }
  const std::size_t valid = plain_text_length(text);
  if (valid != text.size()) {
    TextPosition position;
    position.advance(std::string_view(text).substr(0, valid));
    throw origin_.not_utf8(position.line, position.column, text[valid]);
  }
  return text;
}

} // namespace leat::codec
