// Text of any length, of which only the start and the end are kept.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace leat::mcp {

class BoundedText {
public:
  /// Keeps at most this many bytes, half from each end.
  explicit BoundedText(std::size_t limit) : half_(limit / 2) {}

  void append(std::string_view bytes);

  /// With a line in place of what was left out.
  std::string text() const;

private:
  std::size_t half_;
  std::string start_;
  std::string end_;
  std::uint64_t size_ = 0;
};

std::string bounded(std::string_view text, std::size_t limit);

std::string cut_mark(std::uint64_t left_out);

} // namespace leat::mcp
