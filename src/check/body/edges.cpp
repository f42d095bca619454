// The edges between a pipeline's stages, and the codec to suggest where one is wrong.
#include "check/body/advice.hpp"
#include "check/body/stage.hpp"
#include "check/error_codes.hpp"
#include "check/wording.hpp"

#include <fmt/core.h>

namespace leat::check {
namespace {

void report_silent_writer(Body& body, const Stage& left, const Stage& right) {
  const std::string writer = body.spelling(left.run.at);
  const Form form = body.store.form(left.run.value.type);
  std::string gives = "gives " + a_type(body.store, left.run.value.type);
  std::string hint =
      fmt::format("encode it first: {} | {} | {}", writer, encoder_for(body, left.run.value.type),
                  body.spelling(right.run.at));
  if (left.output_redirect) {
    gives = "has its output redirected";
    hint = "to both save and pass on the bytes, use `| tee FILE |`";
  } else if (form == Form::unit) {
    gives = "writes nothing";
    hint = "run the two one after the other, with `;`; `2>&1` pipes standard error";
  } else if (form == Form::thunk) {
    hint = fmt::format("run the block: !{} | {}", writer, body.spelling(right.run.at));
  } else if (starts_program(body, right.run.at)) {
    const std::string other = library_advice(body, body.child(right.run.at, 0));
    hint = other.empty() ? hint : fmt::format("{}; to feed it bytes, {}", other, hint);
  }
  Problem& problem =
      body.report(errors::mode_mismatch, left.run.at,
                  fmt::format("{} reads bytes from this pipe, but {} {}", body.quoted(right.run.at),
                              body.quoted(left.run.at), gives),
                  gives, std::move(hint));
  body.add_label(problem, right.run.at, "reads bytes");
}

void report_deaf_reader(Body& body, const Stage& left, const Stage& right) {
  const bool left_writes = body.store.form(left.run.modes.output) != Form::mode_none;
  const program::BuiltinSignature* builtin = called_builtin(body, right.run.at);
  std::string hint = left_writes
                         ? "decode the bytes (`from-lines`, `from-json`) and pipe the value "
                           "into a function, or run the two one after the other, with `;`"
                         : "a function takes the piped value as its last argument, so leave "
                           "that one out; `to-line` and `to-json` print a value";
  if (right.input_redirect) {
    hint = "a stage has one input: remove the redirect or the pipe";
  } else if (builtin != nullptr && builtin->name == "echo") {
    hint = fmt::format("`echo` prints only its arguments, as does ^echo; write `| {}`",
                       left_writes ? "from-lines | { |line| echo $line }"
                                   : encoder_for(body, left.run.value.type));
  }
  Problem& problem =
      body.report(errors::mode_mismatch, right.run.at,
                  fmt::format("this pipe carries {}, but {} takes nothing from it",
                              left_writes ? "bytes" : "a value", body.quoted(right.run.at)),
                  "reads no bytes, and needs no further argument", std::move(hint));
  body.add_label(problem, left.run.at,
                 left_writes ? "writes bytes" : "gives " + a_type(body.store, left.run.value.type));
}

} // namespace

std::string_view encoder_for(Body& body, Type type) {
  const Form form = body.store.form(type);
  if (form == Form::list && body.store.form(body.store.inner(type)) == Form::string) {
    return "to-lines";
  }
  if (form == Form::bytes) {
    return "to-bytes";
  }
  return form == Form::string ? "to-line" : "to-json";
}

std::string_view decoder_for(Body& body, Type type) {
  switch (body.store.form(type)) {
  case Form::list:
    return "from-lines";
  case Form::string:
    return "from-line";
  case Form::bytes:
    return "from-bytes";
  case Form::variable:
    if (body.store[type].kind.heads == types::comparable_kind.heads) {
      return "from-line";
    }
    return body.store[type].kind.deep ? "from-json" : "from-lines";
  default:
    return "from-json";
  }
}

void check_byte_edge(Body& body, const Stage& left, const Stage& right) {
  if (!types::unify_modes(body.store, right.run.modes.input, body.mode_bytes)) {
    report_deaf_reader(body, left, right);
  } else if (!types::unify_modes(body.store, left.run.modes.output, right.run.modes.input)) {
    report_silent_writer(body, left, right);
  }
}

void report_command_at_value_edge(Body& body, SyntaxId left, SyntaxId right, Type wanted) {
  const program::BuiltinSignature* builtin = called_builtin(body, right);
  const SyntaxId taker = body.kind(right) == Kind::call ? body.child(right, 0) : right;
  std::string hint = fmt::format("decode them first: {} | {} | {}", body.spelling(left),
                                 decoder_for(body, wanted), body.spelling(right));
  if (builtin != nullptr && builtin->name == "lines") {
    hint =
        fmt::format("`lines` splits text; bytes are split by {} | from-lines", body.spelling(left));
  }
  if (builtin != nullptr && hides_program(*builtin)) {
    hint += fmt::format("; the program is ^{}", builtin->name);
  }
  Problem& problem =
      body.report(errors::mode_mismatch, right,
                  fmt::format("this pipe carries bytes, but {} takes a value", body.quoted(taker)),
                  "takes " + a_type(body.store, wanted), std::move(hint));
  body.add_label(problem, left, "writes bytes");
}

} // namespace leat::check
