// Builds a String from many small pieces, without an allocation of its own.
#pragma once

#include "library/sizes.hpp"
#include "value/text.hpp"

#include <array>
#include <cstddef>
#include <string_view>
#include <utility>

namespace leat::library {

/// Past `longest_text` it throws a `Failure` that names the builtin.
class TextBuilder {
public:
  explicit TextBuilder(std::string_view builtin) : builtin_(builtin) {}

  void append(std::string_view piece) {
    if (piece.size() > waiting_.size() - used_) [[unlikely]] {
      add_to_text({waiting_.data(), std::exchange(used_, 0)});
      add_to_text(piece);
    } else if (piece.size() == 1) {
      waiting_[used_++] = piece.front();
    } else {
      used_ += piece.copy(waiting_.data() + used_, piece.size());
    }
  }

  Value finish() && {
    if (text_.is_unit()) {
      return Value::string({waiting_.data(), used_});
    }
    add_to_text({waiting_.data(), used_});
    return std::move(text_);
  }

private:
  void add_to_text(std::string_view piece) {
    if (text_.is_unit()) {
      text_ = Value::string(piece);
      return;
    }
    check_text_size(builtin_, text_.as_text().size() + piece.size());
    append_text(text_, piece);
  }

  std::string_view builtin_;
  /// `()` while all of the text is still waiting.
  Value text_;
  std::size_t used_ = 0;
  std::array<char, 8192> waiting_;
};

} // namespace leat::library
