#include "library/characters.hpp"

#include <utf8proc.h>

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

namespace leat::library {
namespace {

constexpr std::uint64_t each_byte = 0x0101010101010101U;
constexpr std::uint64_t high_bits = each_byte * 0x80U;

std::uint64_t eight_bytes(const char* bytes) {
  std::uint64_t word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

std::uint64_t eight_times(char byte) {
  return each_byte * static_cast<unsigned char>(byte);
}

/// The size is not positive for a byte that is not UTF-8.
struct Decoded {
  std::int32_t code = 0;
  std::ptrdiff_t size = 0;
};

Decoded decode_first(std::string_view text) {
  Decoded first;
  first.size = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                std::ssize(text), &first.code);
  return first;
}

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

enum class LetterCase : std::uint8_t { lower, upper };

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

std::string in_case(std::string_view text, LetterCase wanted) {
  std::string changed;
  if (is_ascii(text)) {
    const char first = wanted == LetterCase::upper ? 'a' : 'A';
    changed = text;
    for (char& byte : changed) {
      byte = static_cast<char>(byte ^ (static_cast<unsigned char>(byte - first) < 26 ? 0x20 : 0));
    }
    return changed;
  }
  changed.reserve(text.size());
  while (!text.empty()) {
    const auto [code, size] = decode_first(text);
    if (size > 0) {
      append_in_case(changed, code, wanted);
    } else {
      changed += text.front();
    }
    text.remove_prefix(size > 0 ? static_cast<std::size_t>(size) : 1);
  }
  return changed;
}

} // namespace

bool is_ascii(std::string_view text) {
  std::uint64_t seen = 0;
  for (; text.size() >= sizeof seen; text.remove_prefix(sizeof seen)) {
    seen |= eight_bytes(text.data());
  }
  for (const char byte : text) {
    seen |= static_cast<unsigned char>(byte);
  }
  return (seen & high_bits) == 0;
}

std::size_t find_part(std::string_view text, std::string_view part) {
  // `memmem` first builds a table, which only a long part repays.
  constexpr std::size_t longest_short_part = 32;
  if (part.size() > longest_short_part) {
    const auto* found =
        static_cast<const char*>(::memmem(text.data(), text.size(), part.data(), part.size()));
    return found == nullptr ? std::string_view::npos
                            : static_cast<std::size_t>(found - text.data());
  }
  std::size_t start = 0;
  for (; part.size() > 1 && start + part.size() + 7 <= text.size(); start += 8) {
    // Of eight places at once, marks those where the part's first and last bytes may both fit.
    const std::uint64_t misfits =
        (eight_bytes(text.data() + start) ^ eight_times(part.front())) |
        (eight_bytes(text.data() + start + part.size() - 1) ^ eight_times(part.back()));
    for (std::uint64_t marks = (misfits - each_byte) & ~misfits & high_bits; marks != 0;
         marks &= marks - 1) {
      const std::size_t place = start + (static_cast<std::size_t>(std::countr_zero(marks)) / 8);
      if (text.substr(place).starts_with(part)) {
        return place;
      }
    }
  }
  return part.size() == 1 ? text.find(part.front()) : text.find(part, start);
}

std::size_t wide_space_size(std::string_view text) {
  // Every space beyond ASCII starts with one of these bytes.
  const auto lead = static_cast<unsigned char>(text.empty() ? 0 : text.front());
  if (lead != 0xC2 && (lead < 0xE1 || lead > 0xE3)) {
    return 0;
  }
  const auto [code, size] = decode_first(text);
  const utf8proc_category_t category = utf8proc_category(code);
  const bool is_space =
      code == 0x85 || (category >= UTF8PROC_CATEGORY_ZS && category <= UTF8PROC_CATEGORY_ZP);
  return size > 0 && is_space ? static_cast<std::size_t>(size) : 0;
}

std::size_t word_size(std::string_view text) {
  std::size_t size = 0;
  while (size < text.size()) {
    if (text.size() - size >= sizeof(std::uint64_t)) {
      // Marks the first byte that is below `!` or beyond ASCII, as only those can start a space.
      const std::uint64_t word = eight_bytes(text.data() + size);
      const std::uint64_t marks = ((word - eight_times('!')) | word) & high_bits;
      size += static_cast<std::size_t>(std::countr_zero(marks)) / 8;
      if (marks == 0) {
        continue;
      }
    }
    if (space_size(text.substr(size)) != 0) {
      break;
    }
    ++size;
  }
  return size;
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

std::string in_upper_case(std::string_view text) {
  return in_case(text, LetterCase::upper);
}

std::string in_lower_case(std::string_view text) {
  return in_case(text, LetterCase::lower);
}

} // namespace leat::library
