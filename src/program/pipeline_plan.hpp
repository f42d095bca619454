// The fixed part of a pipeline: its stages, and how each one's streams are laid.
#pragma once

#include "base/id.hpp"

#include <cstdint>
#include <string>
#include <vector>

namespace leat::program {

using PlanId = Id<struct PlanTag>;

enum class Redirect : std::uint8_t {
  input_file,       // <
  input_text,       // <<, whose operand is a String or Bytes
  replace_output,   // >
  append_output,    // >>
  truncate_output,  // >~
  truncate_errors,  // 2>
  append_errors,    // 2>>
  errors_to_output, // 2>&1
  output_to_errors, // >&2
};

constexpr bool takes_operand(Redirect redirect) {
  return redirect != Redirect::errors_to_output && redirect != Redirect::output_to_errors;
}

enum class StageKind : std::uint8_t {
  /// A command handler if one stands for the name, otherwise a program.
  command,
  /// `^name` or a path: always the program.
  program,
  /// Written in leat.
  block,
};

/// A stage takes these operands of its node, in order: a list of texts (the name and its
/// arguments) or a block; a text for each variable; a text for each redirect that takes one. The
/// first operand's node stands where the stage was written.
struct StagePlan {
  StageKind kind = StageKind::command;
  std::vector<std::string> variables;
  /// At most one for each stream.
  std::vector<Redirect> redirects;

  bool operator==(const StagePlan&) const = default;
};

/// One or more stages joined by byte edges. Its value is the last stage's. A lone program is a
/// pipeline, and so is a lone redirected block, which may change the caller's state.
struct PipelinePlan {
  std::vector<StagePlan> stages;

  bool operator==(const PipelinePlan&) const = default;
};

} // namespace leat::program
