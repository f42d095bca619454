#include "wire/frame.hpp"

#include "base/text.hpp"
#include "value/failure.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace leat::wire {
namespace {

constexpr std::size_t header_size = 4;

/// The least length that a header with this start can state.
std::size_t stated_length(std::string_view bytes) {
  std::size_t length = 0;
  for (std::size_t at = 0; at < header_size; ++at) {
    length = (length << 8U) | (at < bytes.size() ? static_cast<unsigned char>(bytes[at]) : 0U);
  }
  return length;
}

Malformed stray_text(std::string_view bytes) {
  bytes.remove_prefix(std::min(bytes.find_first_not_of("\r\n"), bytes.size() - 1));
  const std::string_view line = bytes.substr(0, bytes.find_first_of("\r\n", 1));
  return Malformed(fmt::format("the text \"{}\" in place of a frame", excerpt(line)));
}

bool starts_like_text(std::string_view bytes) {
  return std::ranges::all_of(bytes.substr(0, header_size), [](char byte) {
    return (byte >= ' ' && byte <= '~') || (byte >= '\t' && byte <= '\r') || byte == '\x1b';
  });
}

} // namespace

void append_frame(std::string& stream, std::string_view body) {
  const std::size_t length = body.size() + 1;
  if (length > frame_limit) {
    throw Failure(failures::limit,
                  fmt::format("this takes {} bytes on the wire, and a frame holds 1 GiB", length),
                  "send large data as a stream: to-jsonl $rows | via [...] { from-jsonl }");
  }
  stream.reserve(stream.size() + header_size + length);
  for (const unsigned shift : {24U, 16U, 8U, 0U}) {
    stream.push_back(static_cast<char>(length >> shift));
  }
  stream += body;
  stream += '\n';
}

void FrameSplitter::feed(std::string_view bytes) {
  buffer_.erase(0, consumed_);
  consumed_ = 0;
  buffer_ += bytes;
}

std::optional<std::string_view> FrameSplitter::next() {
  const std::string_view rest = std::string_view(buffer_).substr(consumed_);
  const std::size_t length = stated_length(rest);
  const bool opens_wrongly = rest.size() > header_size && rest[header_size] != '[';
  if (length > limit_ || opens_wrongly) {
    if (starts_like_text(rest)) {
      throw stray_text(rest);
    }
    throw Malformed(length > limit_
                        ? fmt::format("a frame of {} bytes, past the limit of {}", length, limit_)
                        : "a frame that holds no message");
  }
  if (rest.size() < header_size + length) {
    return std::nullopt;
  }
  consumed_ += header_size + length;
  limit_ = frame_limit;
  return rest.substr(header_size, length);
}

void FrameSplitter::expect_boundary() const {
  if (consumed_ < buffer_.size()) {
    throw Malformed(
        fmt::format("a frame that was cut short after {} bytes", buffer_.size() - consumed_));
  }
}

} // namespace leat::wire
