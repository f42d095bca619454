// A path into data, such as `$r[a][0]`, as its readers and `updated` share it.
#pragma once

#include "check/body/infer.hpp"

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace leat::check {

enum class Access : std::uint8_t { read, optional, update };

struct Path {
  Typed place;
  Type root;
  std::uint32_t steps = 0;
  /// For an update: what each step reads from.
  std::vector<Type> containers;
};

bool names_field(const Body& body, SyntaxId key);

/// If only one field of the root is needed, its type may leave out the others.
Path infer_path(Body& body, SyntaxId node, Access access, std::string_view needed_field = {});

void report_not_a_path(Body& body, SyntaxId node, std::string_view user, std::string hint);

} // namespace leat::check
