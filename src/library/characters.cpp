#include "library/characters.hpp"

#include "base/byte_places.hpp"
#include "base/utf8.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

namespace leat::library {
namespace {

std::size_t final_space_size(std::string_view text) {
  if (text.empty() || static_cast<unsigned char>(text.back()) < 0x80) {
    return !text.empty() && is_ascii_space(text.back()) ? 1 : 0;
  }
  for (std::size_t size = 2; size <= 3 && size <= text.size(); ++size) {
    if (wide_space_size(text.substr(text.size() - size)) == size) {
      return size;
    }
  }
  return 0;
}

void append_in_case(std::string& out, std::int32_t code, LetterCase wanted) {
  if (wanted == LetterCase::upper && code == U'ß') {
    out += "SS";
    return;
  }
  std::array<utf8proc_uint8_t, 4> bytes{};
  const std::int32_t changed =
      wanted == LetterCase::upper ? utf8proc_toupper(code) : utf8proc_tolower(code);
  out.append(bytes.begin(), bytes.begin() + utf8proc_encode_char(changed, bytes.data()));
}

} // namespace

std::size_t find_part(std::string_view text, std::string_view part) {
  // `memmem` first builds a table, which only a long part repays.
  constexpr std::size_t longest_short_part = 32;
  if (part.size() > longest_short_part) {
    const auto* found =
        static_cast<const char*>(::memmem(text.data(), text.size(), part.data(), part.size()));
    return found == nullptr ? std::string_view::npos
                            : static_cast<std::size_t>(found - text.data());
  }
  if (part.size() < 2 || text.size() < part.size() + places_at_once - 1) {
    return text.find(part);
  }
  // The last step overlaps the one before it, so that no tail is left for a slower search.
  const std::size_t last_start = text.size() - part.size() + 1 - places_at_once;
  for (std::size_t start = 0;; start = std::min(start + places_at_once, last_start)) {
    const auto agree_at = [&](std::size_t offset) {
      return places_of(text.data() + start + offset, part[offset]);
    };
    for (unsigned marks = agree_at(0) & agree_at(part.size() / 2) & agree_at(part.size() - 1);
         marks != 0; marks &= marks - 1) {
      const std::size_t place = start + static_cast<std::size_t>(std::countr_zero(marks));
      // A call of `memcmp` here would push the search's vectors out of their registers.
      if (std::mismatch(part.begin(), part.end(), text.begin() + place).first == part.end()) {
        return place;
      }
    }
    if (start == last_start) {
      return std::string_view::npos;
    }
  }
}

std::size_t wide_space_size(std::string_view text) {
  // Every space beyond ASCII starts with one of these bytes.
  const auto lead = static_cast<unsigned char>(text.empty() ? 0 : text.front());
  if (lead != 0xC2 && (lead < 0xE1 || lead > 0xE3)) {
    return 0;
  }
  const auto [code, size] = decode_character(text);
  const utf8proc_category_t category = utf8proc_category(code);
  const bool is_space =
      code == 0x85 || (category >= UTF8PROC_CATEGORY_ZS && category <= UTF8PROC_CATEGORY_ZP);
  return is_space ? size : 0;
}

std::uint64_t possible_spaces(std::string_view text) {
  text = text.substr(0, marks_at_once);
  std::uint64_t marks = 0;
  if (text.size() < places_at_once) {
    for (std::size_t at = 0; at < text.size(); ++at) {
      marks |= std::uint64_t{static_cast<signed char>(text[at]) < '!'} << at;
    }
    return marks;
  }
  // The last steps may overlap the ones before them.
  for (std::size_t step = 0; step < marks_at_once; step += places_at_once) {
    const std::size_t at = std::min(step, text.size() - places_at_once);
    marks |= std::uint64_t{places_below(text.data() + at, '!')} << at;
  }
  return marks;
}

std::vector<std::string_view> words_of(std::string_view text) {
  std::vector<std::string_view> words;
  for_each_word(text, [&](std::string_view rest, std::size_t size) {
    words.push_back(rest.substr(0, size));
  });
  return words;
}

std::string_view trimmed(std::string_view text) {
  while (const std::size_t size = space_size(text)) {
    text.remove_prefix(size);
  }
  while (const std::size_t size = final_space_size(text)) {
    text.remove_suffix(size);
  }
  return text;
}

void change_ascii_case(std::span<char> text, LetterCase wanted) {
  const char first = wanted == LetterCase::upper ? 'a' : 'A';
  for (char& byte : text) {
    byte = static_cast<char>(byte ^ (static_cast<unsigned char>(byte - first) < 26 ? 0x20 : 0));
  }
}

std::string in_case(std::string_view text, LetterCase wanted) {
  std::string changed;
  changed.reserve(text.size());
  while (!text.empty()) {
    const auto [code, size] = decode_character(text);
    if (code >= 0) {
      append_in_case(changed, code, wanted);
    } else {
      changed += text.front();
    }
    text.remove_prefix(size);
  }
  return changed;
}

} // namespace leat::library
