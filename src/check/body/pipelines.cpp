// Pipelines: which edges carry values and which bytes, and the plans for the latter.
#include "check/body/stage.hpp"

#include <algorithm>

namespace leat::check {
namespace {

using syntax::Kind;

/// Whether evaluating it early or late makes no difference.
bool is_inert(const Body& body, SyntaxId node) {
  switch (body.kind(node)) {
  case Kind::text:
  case Kind::integer:
  case Kind::floating:
  case Kind::boolean:
  case Kind::unit:
  case Kind::variable:
  case Kind::block:
  case Kind::command_name:
  case Kind::dotted_name:
    return true;
  case Kind::call:
    return std::ranges::all_of(body.children(node), [&](SyntaxId word) {
      return body.kind(word) != Kind::call && is_inert(body, word);
    });
  default:
    return false;
  }
}

/// Takes the stages from left to right. It holds those that byte edges join so far, and is the
/// feed of the next.
class PipelineInference final : public Feed {
public:
  PipelineInference(Body& body, SyntaxId at)
      : body_(body), at_(at), first_choice_(body.choices.mark()) {}

  void add(SyntaxId node, Flow flow) {
    next_ = node;
    Stage stage = infer_stage(body_, node, flow, chain_.empty() ? nullptr : this);
    if (left_) {
      finish_value_edge(std::move(stage));
    } else {
      if (!chain_.empty()) {
        decide_usage(Usage::piped);
        check_byte_edge(body_, chain_.back(), stage);
      }
      chain_.push_back(std::move(stage));
    }
    usage_ = flow.usage;
  }

  /// The stages so far, as one computation.
  Computation close() {
    std::vector<Stage> stages = std::exchange(chain_, {});
    Computation whole = stages.back().run;
    whole.modes.input = stages.front().run.modes.input;
    const program::StagePlan& only = stages.front().plan;
    if (stages.size() == 1 && only == program::StagePlan{.kind = program::StageKind::block}) {
      return whole;
    }
    program::PipelinePlan plan;
    std::vector<NodeId> operands;
    for (Stage& stage : stages) {
      const NodeId code = stage.run.value.node;
      const bool is_block = stage.plan.kind == program::StageKind::block;
      operands.push_back(is_block ? body_.code.closure(stage.run.at, {}, code) : code);
      operands.insert(operands.end(), stage.operands.begin(), stage.operands.end());
      plan.stages.push_back(std::move(stage.plan));
    }
    whole.value.node =
        body_.code.add(Op::pipeline, at_, operands, body_.code.plan(std::move(plan)).index);
    return whole;
  }

  bool suits(Type right) override {
    if (!body_.store.is_variable(right) || body_.store.is_weak(right)) {
      return body_.store.form(right) == Form::function;
    }
    const Computation& left = chain_.back().run;
    return body_.store[right].kind.admits(types::Head::block) &&
           is_command(body_, left.value.type, left.modes.output) != true;
  }

  Argument take(Type wanted) override {
    decide_usage(Usage::kept);
    left_ = close();
    Typed value = left_->value;
    const std::optional<bool> command = is_command(body_, value.type, left_->modes.output);
    if (command == true) {
      report_command_at_value_edge(body_, left_->at, next_, wanted);
      value.type = body_.fresh();
    } else if (!command) {
      body_.watched.push_back(
          {left_->modes.output, value.type, body_.origin(left_->at), left_->at});
    }
    // The left runs first, and outside the right's redirects.
    if (!is_inert(body_, next_)) {
      value.node = body_.code.read(left_->at, body_.code.hold(left_->at, value.node, held_));
    }
    return {left_->at, value};
  }

  bool taken() const override { return left_.has_value(); }

private:
  void decide_usage(Usage usage) {
    body_.usages[usage_] = usage;
    body_.choices.retry(first_choice_);
  }

  void finish_value_edge(Stage stage) {
    const SyntaxId output_redirect = stage.output_redirect;
    chain_.push_back(std::move(stage));
    Computation whole = close();
    whole.value.node = body_.code.sequence(at_, std::exchange(held_, {}), whole.value.node);
    whole.modes = body_.both(left_->modes, whole.modes);
    left_.reset();
    chain_.push_back({.plan = {.kind = program::StageKind::block},
                      .run = whole,
                      .output_redirect = output_redirect});
  }

  Body& body_;
  SyntaxId at_;
  std::size_t first_choice_;
  std::vector<Stage> chain_;
  /// Of the last stage in the chain.
  UsageId usage_;
  SyntaxId next_;
  /// The chain, once the next stage has taken its value.
  std::optional<Computation> left_;
  std::vector<NodeId> held_;
};

} // namespace

Typed infer_pipeline(Body& body, SyntaxId at, std::span<const SyntaxId> stages, Flow flow) {
  PipelineInference pipeline(body, at);
  for (const SyntaxId stage : stages.first(stages.size() - 1)) {
    pipeline.add(stage, {.usage = body.usages.add(Usage::undecided)});
  }
  pipeline.add(stages.back(), {.usage = flow.usage, .last = flow.last});
  const Computation whole = pipeline.close();
  body.note(whole.modes);
  return whole.value;
}

} // namespace leat::check
