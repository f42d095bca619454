// A grant that is passed on to another process allows what it did here.
#include "os/sandbox/rules.hpp"

#include <gtest/gtest.h>
#include <sys/resource.h>

namespace leat::os {
namespace {

TEST(Rules, PassesOnEveryPathWhenNoDescriptorIsLeft) {
  const Grant grant{.read = GrantedPaths{"/usr"}};
  const Rules rules(grant);
  rlimit usual{};
  ASSERT_EQ(::getrlimit(RLIMIT_NOFILE, &usual), 0);
  const rlimit none{.rlim_cur = 0, .rlim_max = usual.rlim_max};
  ASSERT_EQ(::setrlimit(RLIMIT_NOFILE, &none), 0);
  const Grant remaining = rules.remaining_grant();
  ::setrlimit(RLIMIT_NOFILE, &usual);
  EXPECT_EQ(remaining, grant);
}

} // namespace
} // namespace leat::os
