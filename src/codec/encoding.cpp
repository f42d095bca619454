#include "codec/encoding.hpp"

#include "codec/limits.hpp"
#include "codec/refusal.hpp"
#include "value/record.hpp"

#include <fmt/core.h>

#include <cstdint>

namespace leat::codec {

namespace {

std::string base64(std::string_view bytes) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  text.reserve((bytes.size() + 2) / 3 * 4);
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    const std::string_view group = bytes.substr(at, 3);
    std::uint32_t bits = 0;
    for (std::size_t byte = 0; byte < 3; ++byte) {
      bits = (bits << 8U) | (byte < group.size() ? static_cast<unsigned char>(group[byte]) : 0U);
    }
    for (std::size_t digit = 0; digit < 4; ++digit) {
      text += digit <= group.size() ? digits[(bits >> (18 - (6 * digit))) & 63U] : '=';
    }
  }
  return text;
}

} // namespace

Value plain_form(const Value& bytes_or_variant) {
  if (bytes_or_variant.is(ValueKind::bytes)) {
    return Value::string(base64(bytes_or_variant.as_text()));
  }
  return make_record({{bytes_or_variant.variant_tag().as_text(), bytes_or_variant.payload()}});
}

void Unencodable::add_outer_step(std::string_view token) {
  std::string step;
  extend_pointer(step, token);
  pointer.insert(0, step);
}

Failure Unencodable::failure(std::string_view encoder) const {
  return {failures::unencodable,
          fmt::format("{}: {} is {}, {}", encoder, describe_pointer(pointer), describe_value(found),
                      reason),
          std::string(hint)};
}

Unencodable not_utf8(std::string_view text) {
  return {.found = Value::string(text),
          .reason = "which is not UTF-8, as this format needs",
          .hint = "convert it where it is read, as in `iconv -f WINDOWS-1252 -t UTF-8`"};
}

void check_depth(std::size_t depth) {
  if (depth >= deepest_nesting) {
    throw Failure(failures::limit, "this value nests more than 1,000 deep, so it cannot be written",
                  "keep a long chain in a list instead");
  }
}

} // namespace leat::codec
