#include "value/character_places.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

namespace leat {
namespace {

/// Fewer bytes or characters than this are quicker to count than to look up.
constexpr std::size_t least_worth_marking = 512;

/// The offsets of every so many characters of one text, found as far as they have been asked for.
class CharacterMarks {
public:
  using Recent = std::array<CharacterMarks, 4>;

  static Recent& recently_used() {
    thread_local Recent recent;
    return recent;
  }

  /// Of the few texts that this thread asked about last. Holding one keeps its bytes as they are.
  static CharacterMarks& of(const Value& text) {
    Recent& recent = recently_used();
    for (CharacterMarks& marks : recent) {
      if (marks.text_.is_unique()) {
        marks = {};
      }
    }
    const auto shares_bytes = [&](const CharacterMarks& marks) {
      return marks.text_.as_text().data() == text.as_text().data();
    };
    auto* const found = std::find_if(recent.begin(), recent.end() - 1, shares_bytes);
    const std::size_t common_size =
        shares_bytes(*found) ? std::min(found->text_.as_text().size(), text.as_text().size()) : 0;
    found->take(text, common_size);
    std::rotate(recent.begin(), found, found + 1);
    return recent.front();
  }

  std::size_t count() {
    const std::size_t mark = last_mark_up_to(SIZE_MAX);
    return (mark * stride) + character_count(after(mark));
  }

  std::size_t offset_of(std::size_t index) {
    const std::size_t mark = last_mark_up_to(index / stride);
    return offsets_[mark] + first_characters(after(mark), index - (mark * stride)).size();
  }

private:
  static constexpr std::size_t stride = 64;
  static constexpr std::size_t longest_character = 4;

  /// A text that was added to keeps its marks, but for those near a character that was cut short.
  void take(const Value& text, std::size_t common_size) {
    text_ = text;
    while (!offsets_.empty() && offsets_.back() + longest_character > common_size) {
      offsets_.pop_back();
    }
    if (offsets_.empty()) {
      offsets_.push_back(0);
    }
  }

  std::string_view after(std::size_t mark) const { return text_.as_text().substr(offsets_[mark]); }

  std::size_t last_mark_up_to(std::size_t wanted) {
    while (offsets_.size() <= wanted) {
      const std::string_view rest = after(offsets_.size() - 1);
      const std::size_t step = first_characters(rest, stride).size();
      if (step == rest.size()) {
        break;
      }
      offsets_.push_back(offsets_.back() + static_cast<std::uint32_t>(step));
    }
    return std::min(wanted, offsets_.size() - 1);
  }

  Value text_ = Value::string("");
  std::vector<std::uint32_t> offsets_;
};

} // namespace

std::size_t count_characters(const Value& text) {
  return text.as_text().size() < least_worth_marking ? character_count(text.as_text())
                                                     : CharacterMarks::of(text).count();
}

std::size_t offset_of_character(const Value& text, std::size_t index) {
  return std::min(index, text.as_text().size()) < least_worth_marking
             ? first_characters(text.as_text(), index).size()
             : CharacterMarks::of(text).offset_of(index);
}

void forget_character_places() {
  CharacterMarks::recently_used() = {};
}

} // namespace leat
