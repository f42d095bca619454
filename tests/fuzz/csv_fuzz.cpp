// Any bytes as CSV: the outcome must not depend on how they are cut into pieces.
#include "unit/codec/support.hpp"

#include <cstdlib>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  namespace test = leat::codec::test;
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  const std::string at_once = test::outcome_of([&] { return test::decode_csv(text); });
  const std::string in_pieces =
      test::outcome_of([&] { return test::decode_csv(text, 1 + (size % 7)); });
  // Broken UTF-16 is found a piece at a time, so it may come before or after another error.
  const bool both_failed = at_once.starts_with('R') && in_pieces.starts_with('R');
  if (at_once != in_pieces && !(both_failed && at_once.contains("UTF-16"))) {
    std::abort();
  }
  return 0;
}
