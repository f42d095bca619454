// Assertions, for `leat test` and for any script.
#include "library/difference.hpp"
#include "library/library.hpp"
#include "value/compare.hpp"
#include "vm/call.hpp"

#include <array>
#include <string>

namespace leat::library {
namespace {

Value assert_true(vm::Call& call) {
  if (!call[0].as_bool()) {
    throw Failure(failures::assertion, "assert: the condition is false",
                  "to see the values as well, compare them with `assert-equal WANTED GOT`");
  }
  return {};
}

Value assert_equal(vm::Call& call) {
  if (equal(call[0], call[1])) {
    return {};
  }
  throw Failure(failures::assertion, "assert-equal: " + describe_difference(call[0], call[1]),
                "the first value is the one wanted, and the second the one got");
}

constexpr auto testing_entries = std::to_array<vm::Builtin>({
    {.signature = {"assert", "Bool -> Unit"},
     .summary = "Fails unless the condition holds.",
     .example = "try { assert !{is-file missing.txt} } { |e| echo $e[message] }",
     .output = "assert: the condition is false\n",
     .body = assert_true},
    {.signature = {"assert-equal", "a:data -> a -> Unit"},
     .summary = "Fails unless the second value equals the first, and says where they differ.",
     .example =
         "try { assert-equal [ports: [80, 443]] [ports: [80, 8443]] } { |e| echo $e[message] }",
     .output = "assert-equal: /ports/1: wanted 443, got 8443\n",
     .body = assert_equal},
});

} // namespace

std::span<const vm::Builtin> testing_builtins() {
  return testing_entries;
}

} // namespace leat::library
