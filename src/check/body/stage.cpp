#include "check/body/stage.hpp"

#include "check/error_codes.hpp"
#include "check/integrity.hpp"
#include "check/wording.hpp"

#include <fmt/core.h>

#include <array>

namespace leat::check {
namespace {

using program::Redirect;
using syntax::Kind;

constexpr std::array<std::pair<std::string_view, Redirect>, 9> redirect_operators{{
    {"<", Redirect::input_file},
    {"<<", Redirect::input_text},
    {">", Redirect::replace_output},
    {">>", Redirect::append_output},
    {">~", Redirect::truncate_output},
    {"2>", Redirect::truncate_errors},
    {"2>>", Redirect::append_errors},
    {"2>&1", Redirect::errors_to_output},
    {">&2", Redirect::output_to_errors},
}};

Redirect redirect_spelled(std::string_view text) {
  for (const auto& [spelling, redirect] : redirect_operators) {
    if (spelling == text) {
      return redirect;
    }
  }
  throw IntegrityFailure("the parser made a redirect that the checker does not know");
}

Stage infer_program(Body& body, SyntaxId call) {
  const SyntaxId head = body.child(call, 0);
  Stage stage{.plan = {.kind = program::StageKind::program}};
  std::vector<NodeId> words;
  if (body.meaning(head).sense == Sense::program) {
    stage.plan.kind = program::StageKind::command;
    words.push_back(body.code.text(head, body.text(head)));
  } else {
    const SyntaxId name = body.kind(head) == Kind::program_name ? body.child(head, 0) : head;
    words.push_back(infer_scalar_text(body, name, {.phrase = "a program's name"}));
  }
  std::vector<Argument> arguments;
  for (const SyntaxId word : body.children(call).subspan(1)) {
    arguments.push_back({word});
  }
  infer_words(body, arguments, types::scalar_kind, head, words);
  stage.run = {{body.code.add(Op::words, call, words), body.type(Form::unit, call)},
               {body.mode_bytes, body.mode_bytes},
               call};
  return stage;
}

/// `$xs | { |x| … }`: a loop that keeps its results, unless they are `()`.
Typed infer_iteration(Body& body, SyntaxId block, Flow flow, Feed& feed) {
  const Type element = body.fresh();
  const Type list = body.demand(Form::list, block, {element});
  const Argument items = feed.take(list);
  const Typed source = infer_argument(body, items, list);
  body.expect(
      source.type, list, items.syntax,
      {.phrase = "a block that is run for each element",
       .hint = "name the block, and `| name` passes it the whole value; [$x] is a list of one"});

  const Modes modes = body.fresh_modes();
  const Type result = body.fresh();
  const Type wanted =
      body.type(Form::function, block, {element, modes.input, modes.output, result});
  const UsageId usage = flow.usage == usage_dropped ? usage_dropped : usage_kept;
  const Typed callback = infer_block(body, block, wanted, usage);
  body.expect(callback.type, wanted, block, {.phrase = "the pipe"});
  body.note(modes);

  const Typed loop{body.code.add(Op::loop, block, {callback.node, source.node}), body.fresh()};
  body.choices.add({.yields_to_let = result,
                    .held = {result, loop.type},
                    .settle = [&body, loop, result, block](bool forced) {
                      if (!forced && !is_command(body, result, body.mode_bytes).has_value()) {
                        return false;
                      }
                      const bool keeps = body.store.form(result) != Form::unit;
                      body.code[loop.node].datum = static_cast<std::uint32_t>(
                          keeps ? program::Loop::map : program::Loop::each);
                      body.expect(keeps ? body.type(Form::list, block, {result}) : result,
                                  loop.type, block, {.phrase = "its use"});
                      return true;
                    }});
  return loop;
}

/// `runs_blocks` says that a block given as a value is to run, as it is under a redirect.
Typed infer_stage_code(Body& body, SyntaxId node, Flow flow, Feed* feed, bool runs_blocks) {
  const Kind kind = body.kind(node);
  if (kind == Kind::block && body.children(body.child(node, 0)).empty()) {
    return infer_statement(body, body.child(node, 1), {.usage = flow.usage});
  }
  if (kind == Kind::block && feed != nullptr) {
    return infer_iteration(body, node, flow, *feed);
  }
  const Call call{.at = node, .head = node, .flow = flow, .feed = feed};
  if (is_value(kind) && kind != Kind::force && (feed != nullptr || runs_blocks)) {
    return call_value(body, infer_value(body, node), call);
  }
  Typed value;
  if (kind == Kind::call) {
    value = infer_call(body, node, flow, feed);
  } else {
    value = infer_statement(body, node, flow);
  }
  const bool still_needs_value =
      feed != nullptr && !feed->taken() && body.store.form(value.type) == Form::function;
  return still_needs_value ? call_value(body, value, call) : value;
}

NodeId infer_fed_text(Body& body, SyntaxId word) {
  const Typed value = infer_value(body, word);
  const Form form = body.store.form(value.type);
  if (form == Form::string || form == Form::bytes) {
    return value.node;
  }
  const std::string hint = fmt::format("encode it, and pipe that: {} | {} | …", body.spelling(word),
                                       encoder_for(body, value.type));
  body.expect(value.type, types::scalar_kind, word, {.word = "<<", .hint = hint});
  return body.code.add(Op::concatenate, word, {value.node});
}

void check_redirected_value(Body& body, Stage& stage, SyntaxId redirect, bool is_input) {
  Typed& value = stage.run.value;
  const Form form = body.store.form(value.type);
  const bool is_quiet =
      body.store.form(is_input ? stage.run.modes.input : stage.run.modes.output) == Form::mode_none;
  if (!is_quiet || form == Form::unit || form == Form::variable) {
    return;
  }
  const std::string words = body.spelling(stage.run.at);
  std::string hint = fmt::format("encode it first: {} | {} {}", words,
                                 encoder_for(body, value.type), body.spelling(redirect));
  if (form == Form::integer || form == Form::floating) {
    hint = fmt::format("a comparison goes inside $[…]; to write the number, {}", hint);
  }
  if (is_input && form == Form::function) {
    hint = fmt::format("decode them first: {} {} | {}",
                       decoder_for(body, body.store.part(value.type, 0)), body.spelling(redirect),
                       words);
  } else if (is_input) {
    hint =
        "a decoder such as `from-lines` or `from-json` reads bytes; a comparison goes inside $[…]";
  }
  Problem& problem =
      body.report(errors::mode_mismatch, redirect,
                  fmt::format("this redirect carries bytes, but {} {} none",
                              body.quoted(stage.run.at), is_input ? "reads" : "writes"),
                  "carries bytes", std::move(hint));
  body.add_label(problem, stage.run.at, "gives " + a_type(body.store, value.type));
  value.type = body.fresh();
}

void add_redirect(Body& body, Stage& stage, SyntaxId node) {
  const Redirect redirect = redirect_spelled(body.text(node));
  stage.plan.redirects.push_back(redirect);
  if (redirect == Redirect::input_text) {
    stage.operands.push_back(infer_fed_text(body, body.child(node, 0)));
  } else if (program::takes_operand(redirect)) {
    stage.operands.push_back(
        infer_scalar_text(body, body.child(node, 0), {.phrase = "a redirect"}));
  }
  switch (redirect) {
  case Redirect::input_file:
  case Redirect::input_text:
    check_redirected_value(body, stage, node, true);
    stage.input_redirect = node;
    stage.run.modes.input = body.mode_none;
    break;
  case Redirect::replace_output:
  case Redirect::append_output:
  case Redirect::truncate_output:
  case Redirect::output_to_errors:
    check_redirected_value(body, stage, node, false);
    stage.output_redirect = node;
    stage.run.modes.output = body.mode_none;
    break;
  case Redirect::errors_to_output:
    stage.run.modes.output = stage.output_redirect ? body.mode_none : body.mode_bytes;
    break;
  case Redirect::truncate_errors:
  case Redirect::append_errors:
    break;
  }
}

void decorate(Body& body, Stage& stage, std::span<const SyntaxId> decorations) {
  for (const SyntaxId node : decorations) {
    if (body.kind(node) == Kind::assignment) {
      stage.plan.variables.emplace_back(body.text(node));
      stage.operands.push_back(
          infer_scalar_text(body, body.child(node, 0), {.phrase = "an environment variable"}));
    }
  }
  for (const SyntaxId node : decorations) {
    if (body.kind(node) == Kind::redirect) {
      add_redirect(body, stage, node);
    }
  }
}

} // namespace

bool starts_program(const Body& body, SyntaxId node) {
  if (body.kind(node) != Kind::call) {
    return false;
  }
  const SyntaxId head = body.child(node, 0);
  return body.kind(head) == Kind::program_name || body.kind(head) == Kind::word ||
         body.meaning(head).sense == Sense::program;
}

Stage infer_stage(Body& body, SyntaxId node, Flow flow, Feed* feed) {
  const bool is_decorated = body.kind(node) == Kind::decorated;
  const SyntaxId inner = is_decorated ? body.child(node, 0) : node;
  Stage stage{.plan = {.kind = program::StageKind::block}};
  if (starts_program(body, inner)) {
    stage = infer_program(body, inner);
  } else {
    stage.run = body.measure(
        inner, [&] { return infer_stage_code(body, inner, flow, feed, is_decorated); });
  }
  if (is_decorated) {
    decorate(body, stage, body.children(node).subspan(1));
  }
  return stage;
}

} // namespace leat::check
