// Any bytes as JSON, at a site that the first two choose: admitting the document while it is parsed
// must give the same verdict as admitting it afterwards.
#include "unit/codec/support.hpp"

#include <cstdlib>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  namespace test = leat::codec::test;
  if (size < 2) {
    return -1;
  }
  test::Dice dice((data[0] * 256U) + data[1]);
  const std::string_view text(reinterpret_cast<const char*>(data) + 2, size - 2);
  const auto [during, after] = test::both_verdicts(test::random_site(dice), text);
  if (during != after) {
    std::abort();
  }
  return 0;
}
