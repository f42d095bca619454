// Going over a list, or round until done. The checker lowers these to the machine's loops.
#include "library/library.hpp"

#include <array>

namespace leat::library {
namespace {

constexpr auto loop_entries = std::to_array<vm::Builtin>({
    {.signature = {"for", "[a] -> {a -> F[i,o] dropped b} -> F[i,o] Unit",
                   program::Lowering::for_each},
     .summary = "Runs the block for each element of the list, in order.",
     .example = "for [tea, milk] { |item| echo \"buy $item\" }",
     .output = "buy tea\nbuy milk\n"},
    {.signature = {"each", "{a -> F[i,o] dropped b} -> [a] -> F[i,o] Unit",
                   program::Lowering::each},
     .summary = "Does what `for` does, but takes the list last, so that it can end a pipeline.",
     .example = "[tea, milk] | each { |item| echo \"buy $item\" }",
     .output = "buy tea\nbuy milk\n"},
    {.signature = {"map", "{a -> F[i,o] kept b} -> [a] -> F[i,o] [b]", program::Lowering::map},
     .summary = "Gives the block's result for each element; of a command, that is its output.",
     .example = "[1, 2, 3] | map { |n| $[n * n] } | to-json",
     .output = "[1,4,9]\n"},
    {.signature = {"filter", "{a -> F[i,o] Bool} -> [a] -> F[i,o] [a]", program::Lowering::filter},
     .summary = "Keeps the elements for which the block gives `true`.",
     .example = "[1, 2, 3, 4] | filter { |n| $[n % 2 == 0] } | to-json",
     .output = "[2,4]\n"},
    {.signature = {"fold", "{b -> a -> F[i,o] b} -> b -> [a] -> F[i,o] b", program::Lowering::fold},
     .summary = "Carries a value through the list: the block gets the value so far and an element.",
     .example = "[2, 3, 4] | fold { |product n| $[product * n] } 1 | to-line",
     .output = "24\n"},
    {.signature = {"first", "{a -> F[i,o] Bool} -> [a] -> F[i,o] <`some a | `none>",
                   program::Lowering::first},
     .summary = "Finds the first element for which the block gives `true`.",
     .example = "let big = [3, 12, 40] | first { |n| $[n > 10] }\n"
                "case $big [`some: { |n| echo $n }, `none: { |_| echo 'all are small' }]",
     .output = "12\n"},
    {.signature = {"any", "{a -> F[i,o] Bool} -> [a] -> F[i,o] Bool", program::Lowering::any},
     .summary = "Says whether the block gives `true` for some element, and stops at the first.",
     .example = "[3, 12] | any { |n| $[n > 10] } | to-json",
     .output = "true\n"},
    {.signature = {"all", "{a -> F[i,o] Bool} -> [a] -> F[i,o] Bool", program::Lowering::all},
     .summary = "Says whether the block gives `true` for every element.",
     .example = "[3, 12] | all { |n| $[n > 10] } | to-json",
     .output = "false\n"},
    {.signature = {"loop", "{a -> F[i,o] <`next a | `done b>} -> a -> F[i,o] b",
                   program::Lowering::until_done},
     .summary = "Runs the block on a state, again for each `` `next `` state, until it is "
                "`` `done ``.",
     .example = "echo !{loop { |n| if $[n < 100] { `next $[n * 2] } else { `done $n } } 1}",
     .output = "128\n"},
});

} // namespace

std::span<const vm::Builtin> loops_builtins() {
  return loop_entries;
}

} // namespace leat::library
