// One of several alternatives, as `if`, `case`, `try` and `?` have.
#pragma once

#include "check/body/infer.hpp"

#include <optional>
#include <string_view>

namespace leat::check {

inline constexpr std::string_view arm_hint =
    "all arms give one type: convert one (`float`, \"$n\"), or "
    "tell them apart by tags, `ok 1 and `err 'why'";
inline constexpr Need arm_need{.phrase = "agreeing with the first arm", .hint = arm_hint};

/// What an arm may take: a tag's payload, or the error record.
struct ArmInput {
  BindingId binding;
  Type type;
};

/// A block literal runs in place. Any other arm is called, or is its own value.
Computation infer_arm(Body& body, const Argument& arm, const std::optional<ArmInput>& input,
                      Flow flow);

} // namespace leat::check
