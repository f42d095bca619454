#include "mcp/bounded_text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace leat::mcp {

void BoundedText::append(std::string_view bytes) {
  size_ += bytes.size();
  const std::string_view first = bytes.substr(0, half_ - start_.size());
  start_ += first;
  bytes.remove_prefix(first.size());
  end_ += bytes.substr(bytes.size() - std::min(bytes.size(), half_));
  end_.erase(0, end_.size() - std::min(end_.size(), half_));
}

std::string BoundedText::text() const {
  const std::uint64_t left_out = size_ - start_.size() - end_.size();
  return left_out == 0 ? start_ + end_ : start_ + cut_mark(left_out) + end_;
}

std::string bounded(std::string_view text, std::size_t limit) {
  BoundedText kept(limit);
  kept.append(text);
  return kept.text();
}

std::string cut_mark(std::uint64_t left_out) {
  return fmt::format("\n[... truncated: {} bytes cut here ...]\n", left_out);
}

} // namespace leat::mcp
