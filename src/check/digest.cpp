#include "check/digest.hpp"

#include <fmt/core.h>
#include <xxhash.h>

namespace leat::check {

std::string Digest::text() const {
  return fmt::format("{:016x}{:016x}", high, low);
}

// Seven bits a byte, since nearly every number here is small.
void Digester::add(std::uint64_t number) {
  for (; number >= 0x80; number >>= 7U) {
    bytes_.push_back(static_cast<char>(number | 0x80U));
  }
  bytes_.push_back(static_cast<char>(number));
}

void Digester::add(std::string_view text) {
  add(text.size());
  bytes_.append(text);
}

void Digester::add(const Digest& digest) {
  add(digest.low);
  add(digest.high);
}

void Digester::add(types::Kind kind) {
  add(kind.heads);
  std::uint64_t marks = 0;
  for (const bool mark :
       {kind.deep, kind.observed, kind.never_required, kind.never_closed, kind.stays_open}) {
    marks = (marks * 2) + (mark ? 1 : 0);
  }
  add(marks);
}

void Digester::add(const types::Scheme& scheme) {
  add(scheme.nodes.size());
  for (const types::SchemeNode& node : scheme.nodes) {
    add(static_cast<std::uint64_t>(node.form));
    if (node.form == types::Form::variable) {
      add(node.kind);
      add(node.weak ? 1U : 0U);
    }
    add(node.label);
    for (const std::uint32_t part : node.parts) {
      add(part);
    }
  }
  add(scheme.bound_results.size());
  for (const types::BoundResult& bound : scheme.bound_results) {
    add(bound.output);
    add(bound.type);
  }
}

void Digester::add(const Declarations& declarations) {
  add(declarations.effects.size());
  for (const Effect& effect : declarations.effects) {
    add(effect.name);
    add(effect.label);
  }
  for (const TypeName& name : declarations.type_names) {
    add(name.name);
    add(name.type);
  }
}

Digest Digester::finish() {
  const XXH128_hash_t hash = XXH3_128bits(bytes_.data(), bytes_.size());
  bytes_.clear();
  return {hash.low64, hash.high64};
}

} // namespace leat::check
