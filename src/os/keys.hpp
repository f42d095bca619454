// Turns the bytes that a terminal sends into keys, under the names that bindings use.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace leat::os {

struct Key {
  /// Such as `a`, `ctrl-a`, `alt-left` or `paste`. Empty for a sequence that means nothing here.
  std::string name;
  /// What the key types, if anything.
  std::string text;

  bool operator==(const Key&) const = default;
};

/// Takes a byte at a time, so that what is typed after Enter stays for the next program to read.
class KeyDecoder {
public:
  /// The key that this byte completes, if any.
  std::optional<Key> feed(char byte);

  /// Whether a key has begun that a pause should end: Escape also starts every sequence.
  bool is_undecided() const { return !pending_.empty() && !pasting_; }

  bool is_pasting() const { return pasting_; }

  /// Takes the bytes so far as a whole key.
  Key flush();

private:
  std::optional<Key> feed_paste();

  std::string pending_;
  bool pasting_ = false;
};

/// The one spelling of a key that a user names, or nothing if no terminal sends such a key.
std::optional<std::string> canonical_key_name(std::string_view name);

/// The name of the same key with Alt held.
std::string with_alt(std::string_view name);

} // namespace leat::os
