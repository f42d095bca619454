// The parts of a scheme's node, held in the node: a script has a few dozen nodes for every line.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>

namespace leat::types {

class Parts {
public:
  static constexpr std::size_t most = 4;

  Parts() = default;

  Parts(std::initializer_list<std::uint32_t> nodes) {
    for (const std::uint32_t node : nodes) {
      push_back(node);
    }
  }

  void push_back(std::uint32_t node) { nodes_.at(size_++) = node; }

  std::size_t size() const { return size_; }

  bool empty() const { return size_ == 0; }

  std::uint32_t operator[](std::size_t position) const { return nodes_[position]; }

  std::uint32_t front() const { return nodes_[0]; }

  std::uint32_t back() const { return nodes_[size_ - 1]; }

  std::uint32_t* begin() { return nodes_.data(); }

  std::uint32_t* end() { return begin() + size_; }

  const std::uint32_t* begin() const { return nodes_.data(); }

  const std::uint32_t* end() const { return begin() + size_; }

  bool operator==(const Parts&) const = default;

private:
  std::array<std::uint32_t, most> nodes_{};
  std::uint32_t size_ = 0;
};

} // namespace leat::types
