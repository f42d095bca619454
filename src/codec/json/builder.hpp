// Turns a parser's events straight into values, following a plan and checking them against it.
#pragma once

#include "codec/in_place.hpp"
#include "codec/json/key_tree.hpp"
#include "codec/json/plan.hpp"
#include "value/list.hpp"
#include "value/value.hpp"

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

namespace leat::codec {

/// A value that does not fit is built all the same, and only raises a doubt: a later duplicate key
/// may replace it, and a later syntax error must be reported first.
class ValueBuilder {
public:
  explicit ValueBuilder(const DecodePlan& plan) : plan_(plan) { reset(); }

  void reset();

  /// The document, once it has ended.
  Value take() { return std::move(values_.back()); }

  bool is_doubtful() const { return is_doubtful_; }

  void doubt() { is_doubtful_ = true; }

  /// Whether the events that come now belong to a value that is being passed over. Only `skip_…`
  /// may then be called, and nothing for a key.
  bool is_skipping() const { return skipping_ != 0; }

  void skip_scalar() { skipping_ -= skipping_ == 1 ? 1 : 0; }

  void skip_start() { ++skipping_; }

  void skip_end() { skipping_ = skipping_ == 2 ? 0 : skipping_ - 1; }

  /// Announces a scalar. If this gives true, `add` must follow.
  bool wants(ValueKind kind) { return slot_for(kind) != nullptr; }

  template <typename Make>
  void add(Make make) {
    push_made(values_, make);
  }

  void start_list() {
    if (const Slot* slot = start(ValueKind::list)) {
      expected_ = slot->items;
      is_nullable_ = false;
    }
  }

  void end_list() { end(move_to_list(parts())); }

  void start_record() {
    if (const Slot* slot = start(ValueKind::record)) {
      KeyNode* likely = *inside_;
      const bool is_guess_apt = likely != nullptr && likely->record == slot;
      frames_.back().keys = is_guess_apt ? likely->parent : &tree_.root(*slot);
      next_ = inside_;
    }
  }

  void key(std::string_view key) {
    Frame& frame = frames_.back();
    KeyNode* node = *next_;
    if (node == nullptr || node->parent != frame.keys || !node->has_key(key)) [[unlikely]] {
      node = unexpected_key(key);
      if (node == nullptr) {
        return;
      }
    }
    frame.keys = node;
    next_ = &node->likely_next;
    inside_ = &node->likely_inside;
    expected_ = node->role.slot;
    is_nullable_ = node->role.nullable;
    skipping_ = node->role.dropped ? 1 : 0;
  }

  void end_record() {
    const Frame& frame = frames_.back();
    if (frame.keys->layout && frame.first_pair == no_pairs) [[likely]] {
      end(frame.keys->layout->make_record(parts()));
    } else {
      end(irregular_record());
    }
  }

private:
  static constexpr std::size_t no_pairs = SIZE_MAX;

  struct Frame {
    std::size_t first_value;
    /// What the container was expected by, to go back to at its end.
    const Slot* expected;
    KeyNode** next;
    KeyNode** inside;
    KeyNode* keys = nullptr;
    /// Keys that the tree has no room for go among the values from here on, each before its own.
    std::size_t first_pair = no_pairs;
  };

  /// Null if a placeholder has been added instead.
  const Slot* slot_for(ValueKind kind) {
    const bool fits = (expected_->kinds.load(std::memory_order_relaxed) & kind_bit(kind)) != 0;
    return fits ? expected_ : unusual_slot_for(kind);
  }

  const Slot* start(ValueKind kind) {
    const Slot* slot = slot_for(kind);
    if (slot == nullptr) {
      skipping_ = 2;
    } else {
      frames_.push_back(
          {.first_value = values_.size(), .expected = expected_, .next = next_, .inside = inside_});
    }
    return slot;
  }

  std::span<Value> parts() { return std::span(values_).subspan(frames_.back().first_value); }

  void end(Value container) {
    const Frame& frame = frames_.back();
    values_.erase(values_.begin() + static_cast<std::ptrdiff_t>(frame.first_value), values_.end());
    values_.push_back(std::move(container));
    expected_ = frame.expected;
    next_ = frame.next;
    inside_ = frame.inside;
    is_nullable_ = false;
    frames_.pop_back();
  }

  const Slot* unusual_slot_for(ValueKind kind);
  KeyNode* unexpected_key(std::string_view key);
  Value irregular_record();

  const DecodePlan& plan_;
  /// 1 before a value that is passed over, and one more inside each of its containers.
  std::uint32_t skipping_ = 0;
  const Slot* expected_ = nullptr;
  bool is_nullable_ = false;
  bool is_doubtful_ = false;
  /// Where to find and to keep a guess at the next key, and at the first key of the next object.
  KeyNode** next_ = nullptr;
  KeyNode** inside_ = nullptr;
  KeyNode* likely_outermost_ = nullptr;
  KeyNode* no_guess_ = nullptr;
  /// The parts so far of every open container.
  std::vector<Value> values_;
  std::vector<Frame> frames_;
  KeyTree tree_;
};

} // namespace leat::codec
