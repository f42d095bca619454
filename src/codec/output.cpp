#include "codec/output.hpp"

#include "codec/limits.hpp"
#include "value/failure.hpp"
#include "value/text.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

namespace leat::codec {

void Output::put_scalar(const Value& scalar) {
  if (scalar.is(ValueKind::string)) {
    put(scalar.as_text());
  } else if (scalar.tag() == Tag::integer) {
    constexpr std::size_t longest_integer = 20;
    char* const start = room(longest_integer);
    const char* const end = std::to_chars(start, start + longest_integer, scalar.as_int()).ptr;
    used_ += static_cast<std::size_t>(end - start);
  } else {
    put(ScalarText(scalar).view());
  }
}

void Output::flush() {
  if (used_ != 0) {
    sink_({buffer_.data(), std::exchange(used_, 0)});
  }
}

std::string Output::take() && {
  buffer_.resize(used_);
  return std::move(buffer_);
}

void Output::make_room(std::size_t size) {
  constexpr std::size_t first_size = 128;
  if (sink_ && buffer_.size() >= passed_on_at) {
    flush();
    if (size <= buffer_.size()) {
      return;
    }
  }
  if (!sink_ && used_ + size > longest_text) {
    throw Failure(failures::limit, "this value's text is longer than 1 GiB",
                  "an encoder such as `to-json` streams a value of any size");
  }
  const std::size_t doubled = std::min(buffer_.size() * 2, longest_text);
  buffer_.resize(std::max({first_size, doubled, used_ + size}));
}

} // namespace leat::codec
