#include "os/keys.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cctype>
#include <charconv>
#include <utility>

namespace leat::os {
namespace {

constexpr char escape_byte = '\x1b';
constexpr std::string_view paste_start = "\x1b[200~";
constexpr std::string_view paste_end = "\x1b[201~";

// The bits of xterm's modifier parameter, less one.
constexpr unsigned shift_held = 1;
constexpr unsigned alt_held = 2;
constexpr unsigned control_held = 4;

/// A sequence is known by its last letter, or by its number if it ends in `~`.
struct SequenceKey {
  std::string_view code;
  std::string_view name;
};

constexpr auto sequence_keys = std::to_array<SequenceKey>({
    {"A", "up"},        {"B", "down"},   {"C", "right"},     {"D", "left"}, {"H", "home"},
    {"F", "end"},       {"1", "home"},   {"7", "home"},      {"4", "end"},  {"8", "end"},
    {"2", "insert"},    {"3", "delete"}, {"5", "page-up"},   {"P", "f1"},   {"Q", "f2"},
    {"R", "f3"},        {"S", "f4"},     {"6", "page-down"}, {"11", "f1"},  {"12", "f2"},
    {"13", "f3"},       {"14", "f4"},    {"15", "f5"},       {"17", "f6"},  {"18", "f7"},
    {"19", "f8"},       {"20", "f9"},    {"21", "f10"},      {"23", "f11"}, {"24", "f12"},
    {"Z", "shift-tab"},
});

std::string modified_name(unsigned held, std::string_view name) {
  std::string result = (held & alt_held) != 0 ? "alt-" : "";
  result += (held & control_held) != 0 ? "ctrl-" : "";
  result += (held & shift_held) != 0 ? "shift-" : "";
  return result.append(name);
}

/// `body` is what follows `ESC [` or `ESC O`.
Key sequence_key(std::string_view body) {
  const std::string_view parameters = body.substr(0, body.size() - 1);
  const std::size_t separator = parameters.find(';');
  unsigned modifier = 1;
  if (separator != std::string_view::npos) {
    const std::string_view digits = parameters.substr(separator + 1);
    std::from_chars(digits.data(), digits.data() + digits.size(), modifier);
  }
  const std::string_view code =
      body.ends_with('~') ? parameters.substr(0, separator) : body.substr(parameters.size());
  const auto* found = std::ranges::find(sequence_keys, code, &SequenceKey::code);
  return found == sequence_keys.end() ? Key{} : Key{modified_name(modifier - 1, found->name), {}};
}

Key byte_key(char byte) {
  switch (byte) {
  case '\r':
  case '\n':
    return {"enter", {}};
  case '\t':
    return {"tab", {}};
  case '\b':
  case '\x7f':
    return {"backspace", {}};
  case escape_byte:
    return {"escape", {}};
  case '\0':
    return {"ctrl-space", {}};
  case ' ':
    return {"space", " "};
  default:
    break;
  }
  if (std::iscntrl(static_cast<unsigned char>(byte)) != 0) {
    return {std::string("ctrl-") + static_cast<char>(std::tolower(byte + '@')), {}};
  }
  return {std::string(1, byte), std::string(1, byte)};
}

/// Nothing if more bytes are needed.
std::optional<Key> decode_key(std::string_view bytes) {
  if (bytes.front() != escape_byte) {
    const int length = std::countl_one(static_cast<unsigned char>(bytes.front()));
    if (length < 2 || length > 4) {
      return byte_key(bytes.front());
    }
    const bool broken = std::countl_one(static_cast<unsigned char>(bytes.back())) == 0;
    if (!broken && std::cmp_less(bytes.size(), length)) {
      return std::nullopt;
    }
    return broken ? byte_key(bytes.back()) : Key{std::string(bytes), std::string(bytes)};
  }
  if (bytes.size() == 1) {
    return std::nullopt;
  }
  if (bytes[1] == '[' || bytes[1] == 'O') {
    const bool ended = bytes.size() > 2 && (bytes.back() >= '@' || bytes.back() < ' ');
    return ended ? std::optional(sequence_key(bytes.substr(2))) : std::nullopt;
  }
  if (bytes.starts_with("\x1b\x1b\x1b")) {
    return byte_key(escape_byte);
  }
  const std::optional<Key> key = decode_key(bytes.substr(1));
  return key ? std::optional(Key{with_alt(key->name), {}}) : std::nullopt;
}

/// Every kind of line end becomes a line feed.
std::string pasted_text(std::string_view bytes) {
  std::string text;
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    if (bytes[at] != '\0' && !bytes.substr(at).starts_with("\r\n")) {
      text += bytes[at] == '\r' ? '\n' : bytes[at];
    }
  }
  return text;
}

/// Removes the modifiers from the front of a name.
unsigned take_modifiers(std::string_view& name) {
  constexpr auto prefixes = std::to_array<std::pair<std::string_view, unsigned>>(
      {{"alt-", alt_held}, {"ctrl-", control_held}, {"shift-", shift_held}});
  const auto same_letter = [](unsigned char left, char right) {
    return std::tolower(left) == right;
  };
  for (const auto& [prefix, bit] : prefixes) {
    if (name.size() > prefix.size() &&
        std::ranges::equal(name.substr(0, prefix.size()), prefix, same_letter)) {
      name.remove_prefix(prefix.size());
      return bit | take_modifiers(name);
    }
  }
  return 0;
}

} // namespace

std::optional<Key> KeyDecoder::feed(char byte) {
  pending_ += byte;
  if (pasting_) {
    return feed_paste();
  }
  if (pending_.ends_with(paste_start)) {
    pending_.clear();
    pasting_ = true;
    return std::nullopt;
  }
  std::optional<Key> key = decode_key(pending_);
  if (key) {
    pending_.clear();
  }
  return key;
}

std::optional<Key> KeyDecoder::feed_paste() {
  if (!pending_.ends_with(paste_end)) {
    return std::nullopt;
  }
  pasting_ = false;
  pending_.resize(pending_.size() - paste_end.size());
  return Key{"paste", pasted_text(std::exchange(pending_, {}))};
}

Key KeyDecoder::flush() {
  const std::string bytes = std::exchange(pending_, {});
  if (!bytes.starts_with(escape_byte)) {
    return {bytes, bytes};
  }
  if (bytes.ends_with(escape_byte)) {
    return byte_key(escape_byte);
  }
  return bytes.size() == 2 ? Key{with_alt(bytes.substr(1)), {}} : Key{};
}

std::optional<std::string> canonical_key_name(std::string_view name) {
  const unsigned held = take_modifiers(name);
  std::string base(name);
  if (character_count(base) == 1 && (held & ~alt_held) == 0) {
    return modified_name(held, base == " " ? "space" : base);
  }
  std::ranges::transform(base, base.begin(), [](unsigned char byte) { return std::tolower(byte); });
  const auto is_sequence = [](std::string_view wanted) {
    return std::ranges::find(sequence_keys, wanted, &SequenceKey::name) != sequence_keys.end();
  };
  const std::string without_alt = modified_name(held & ~alt_held, base);
  bool is_sent = is_sequence(base) || is_sequence(without_alt);
  for (int byte = 0; byte < 0x80; ++byte) {
    is_sent = is_sent || byte_key(static_cast<char>(byte)).name == without_alt;
  }
  return is_sent ? std::optional(modified_name(held, base)) : std::nullopt;
}

std::string with_alt(std::string_view name) {
  return modified_name(name.empty() || name.starts_with("alt-") ? 0 : alt_held, name);
}

} // namespace leat::os
