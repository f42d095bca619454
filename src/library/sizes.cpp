#include "library/sizes.hpp"

#include "value/failure.hpp"

#include <fmt/core.h>

namespace leat::library {

void check_list_size(std::string_view builtin, std::uint64_t elements) {
  if (elements > longest_list) {
    throw Failure(failures::limit,
                  fmt::format("{}: the list would have {} elements, and the limit is {}", builtin,
                              elements, longest_list),
                  builtin == "range"
                      ? "`for` and `fold` go over a `range` of any size without building it"
                      : "go over the parts with `for` or `fold` instead");
  }
}

void check_text_size(std::string_view builtin, std::uint64_t bytes) {
  if (bytes > longest_text) {
    throw Failure(failures::limit, fmt::format("{}: the text would be longer than 1 GiB", builtin),
                  "write it out in pieces instead");
  }
}

} // namespace leat::library
