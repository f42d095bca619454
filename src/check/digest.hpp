// Content digests, by which recipes, effects and modules are recognised.
#pragma once

#include "check/environment.hpp"
#include "types/scheme.hpp"

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace leat::check {

/// Wide enough that equal digests are taken for equal content.
struct Digest {
  std::uint64_t low = 0;
  std::uint64_t high = 0;

  bool operator==(const Digest&) const = default;

  std::string text() const;
};

struct DigestHash {
  std::size_t operator()(const Digest& digest) const { return digest.low; }
};

class Digester {
public:
  void add(std::uint64_t number);
  void add(std::string_view text);
  void add(const Digest& digest);
  void add(types::Kind kind);
  void add(const types::Scheme& scheme);
  void add(const Declarations& declarations);

  /// The digest of all that was added since the last call.
  Digest finish();

private:
  std::string bytes_;
};

template <typename Content>
Digest digest_of(const Content& content) {
  Digester digester;
  digester.add(content);
  return digester.finish();
}

} // namespace leat::check
