#include "codec/json/key_tree.hpp"

#include <algorithm>
#include <utility>

namespace leat::codec {

namespace {

constexpr std::size_t most_tree_bytes = std::size_t{2} << 20U;
constexpr std::size_t longest_key_run = 1024;

/// So many different keys at one place are data, not field names.
constexpr std::size_t most_children = 64;

} // namespace

KeyRole role_of_key(const Slot& record, std::string_view key) {
  const auto field = std::ranges::lower_bound(record.fields, key, {}, &SlotField::name);
  if (field == record.fields.end() || field->name != key) {
    return {.slot = record.others, .dropped = record.drops_others};
  }
  return {.slot = field->slot, .nullable = field->nullable};
}

KeyNode& KeyTree::root(const Slot& record) {
  KeyNode*& root = roots_[&record];
  if (root == nullptr) {
    root = &nodes_.emplace_back();
    root->record = &record;
  }
  return *root;
}

KeyNode* KeyTree::child(KeyNode& parent, std::string_view key) {
  if (const auto known = parent.children.find(key); known != parent.children.end()) {
    return known->second;
  }
  const std::size_t bytes = sizeof(KeyNode) + key.size();
  if (bytes_used_ + bytes > most_tree_bytes || parent.length == longest_key_run ||
      parent.children.size() == most_children) {
    return nullptr;
  }
  bytes_used_ += bytes;
  KeyNode& node = nodes_.emplace_back();
  node.key = key;
  node.role = role_of_key(*parent.record, key);
  node.record = parent.record;
  node.parent = &parent;
  node.length = parent.length + 1;
  parent.children.emplace(node.key, &node);
  return &node;
}

void KeyTree::note_end(KeyNode& last) {
  if (!std::exchange(last.has_ended_here, true) || bytes_used_ > 2 * most_tree_bytes) {
    return;
  }
  Keys keys;
  for (const KeyNode* node : keys_up_to(last)) {
    if (!node->role.dropped) {
      keys.add(Value::string(node->key));
      bytes_used_ += (2 * sizeof(Value)) + node->key.size();
    }
  }
  last.layout = keys.interned();
}

std::vector<const KeyNode*> keys_up_to(const KeyNode& last) {
  std::vector<const KeyNode*> run(last.length);
  for (const KeyNode* node = &last; node->parent != nullptr; node = node->parent) {
    run[node->length - 1] = node;
  }
  return run;
}

} // namespace leat::codec
