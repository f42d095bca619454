// The runs of keys that a parser has met, as a tree. Objects mostly repeat an earlier one's keys,
// so a key is usually found by one comparison, and its record made without hashing anything.
#pragma once

#include "codec/json/plan.hpp"
#include "value/record.hpp"

#include <cstddef>
#include <cstring>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace leat::codec {

/// What a slot says of one key of its record.
struct KeyRole {
  const Slot* slot = nullptr;
  bool nullable = false;
  bool dropped = false;
};

KeyRole role_of_key(const Slot& record, std::string_view key);

/// An object's keys so far. A root stands for none.
struct KeyNode {
  std::string key;
  KeyRole role;
  const Slot* record = nullptr;
  KeyNode* parent = nullptr;
  std::size_t length = 0;
  /// The last time, these came next, and first within this key's value.
  KeyNode* likely_next = nullptr;
  KeyNode* likely_inside = nullptr;
  /// The keys that are not dropped, once objects have ended here twice with none missing or
  /// doubled.
  std::optional<Keys> layout;
  bool has_ended_here = false;
  std::map<std::string_view, KeyNode*> children;

  /// Most keys are short enough to compare in two words, which may overlap, without a call.
  bool has_key(std::string_view other) const {
    const std::size_t size = other.size();
    const auto ends_match = [&](std::size_t width) {
      return std::memcmp(key.data(), other.data(), width) == 0 &&
             std::memcmp(key.data() + size - width, other.data() + size - width, width) == 0;
    };
    if (size != key.size() || size < 2 || size > 16) {
      return key == other;
    }
    if (size >= 8) {
      return ends_match(8);
    }
    return size >= 4 ? ends_match(4) : ends_match(2);
  }
};

/// Its size is bounded, so that objects whose keys are data cost constant memory.
class KeyTree {
public:
  KeyNode& root(const Slot& record);

  /// Null if the tree has no room for it.
  KeyNode* child(KeyNode& parent, std::string_view key);

  /// Notes that a whole and faultless object ended here.
  void note_end(KeyNode& last);

private:
  std::deque<KeyNode> nodes_;
  std::map<const Slot*, KeyNode*> roots_;
  std::size_t bytes_used_ = 0;
};

/// From the first key to this one.
std::vector<const KeyNode*> keys_up_to(const KeyNode& last);

} // namespace leat::codec
