// Where encoders write: a buffer that is passed on as it fills, or else grows into one text.
#pragma once

#include "value/value.hpp"

#include <cstddef>
#include <cstring>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

namespace leat::codec {

class Output {
public:
  using Sink = std::function<void(std::string_view)>;

  /// With a sink, call `flush` at the end: what an encoder wrote just before it failed is dropped.
  explicit Output(Sink sink = {}) : sink_(std::move(sink)) {}

  void put(char character) {
    *room(1) = character;
    ++used_;
  }

  void put(std::string_view text) {
    if (text.size() >= passed_on_at && sink_) [[unlikely]] {
      flush();
      sink_(text);
    } else if (!text.empty()) {
      std::memcpy(room(text.size()), text.data(), text.size());
      used_ += text.size();
    }
  }

  void put_spaces(std::size_t count) {
    std::memset(room(count), ' ', count);
    used_ += count;
  }

  /// Writes the text if `is_plain` holds for every byte, and says whether it did.
  template <typename Test>
  bool put_if_plain(std::string_view text, Test is_plain) {
    char* next = room(text.size());
    bool are_all_plain = true;
    for (const char byte : text) {
      are_all_plain &= is_plain(byte);
      *next++ = byte;
    }
    used_ += are_all_plain ? text.size() : 0;
    return are_all_plain;
  }

  /// A Bool, a number or a String, as a splice writes it.
  void put_scalar(const Value& scalar);

  void flush();

  /// All that was written, if there is no sink.
  std::string take() &&;

private:
  static constexpr std::size_t passed_on_at = std::size_t{64} * 1024;

  char* room(std::size_t size) {
    if (buffer_.size() - used_ < size) [[unlikely]] {
      make_room(size);
    }
    return buffer_.data() + used_;
  }

  void make_room(std::size_t size);

  Sink sink_;
  std::string buffer_;
  std::size_t used_ = 0;
};

} // namespace leat::codec
