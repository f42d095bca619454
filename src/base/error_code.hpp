// Error codes. Each layer that has any lists them in one table.
#pragma once

#include <string_view>

namespace leat {

/// A stable code, and what `leat explain` says about it.
struct ErrorCode {
  std::string_view id;
  std::string_view explanation;
};

#define LEAT_DEFINE_CODE(name, id, explanation) inline constexpr ErrorCode name{id, explanation};
#define LEAT_LIST_CODE(name, id, explanation) name,

/// Defines a constant for each row of a table, and `all` with every one.
#define LEAT_DEFINE_CODES(TABLE)                                                                   \
  TABLE(LEAT_DEFINE_CODE)                                                                          \
  inline constexpr ErrorCode all[] = {TABLE(LEAT_LIST_CODE)}

} // namespace leat
