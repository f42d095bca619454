// One stage of a pipeline, with its variables and redirects, and the edges between stages.
#pragma once

#include "check/body/infer.hpp"
#include "program/pipeline_plan.hpp"

#include <vector>

namespace leat::check {

struct Stage {
  program::StagePlan plan;
  /// Its node is a program's words, or the code of a stage written in leat.
  Computation run;
  /// The texts of its variables and redirects.
  std::vector<NodeId> operands;
  /// The redirects that took its input and its output away from the pipe.
  SyntaxId input_redirect;
  SyntaxId output_redirect;
};

// stage.cpp

/// `feed` is the left side of the pipe, if there is one.
Stage infer_stage(Body& body, SyntaxId node, Flow flow, Feed* feed);

// edges.cpp

/// The likeliest codec for a value of the type.
std::string_view encoder_for(Body& body, Type type);
std::string_view decoder_for(Body& body, Type type);

/// Requires `left` to write bytes, and `right` to read them.
void check_byte_edge(Body& body, const Stage& left, const Stage& right);

/// A command stands left of something that takes a value of type `wanted`.
void report_command_at_value_edge(Body& body, SyntaxId left, SyntaxId right, Type wanted);

} // namespace leat::check
