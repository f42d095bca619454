// What becomes of a result: captured where a command's value is needed, or dropped if it may be.
#include "check/body/advice.hpp"
#include "check/body/infer.hpp"
#include "check/error_codes.hpp"
#include "check/mismatch.hpp"
#include "check/wording.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

namespace leat::check {
namespace {

using syntax::Kind;
using types::Head;

constexpr Need use_need{.phrase = "its use"};

bool may_become_unit(Body& body, Type type) {
  return body.store.is_variable(type) && !body.store.is_weak(type) &&
         body.store[type].kind.admits(Head::unit);
}

/// The outcome, if it can be told yet.
std::optional<Outcome> kept_outcome(Body& body, Outcome source, const Keeper& keeper, bool forced) {
  const Usage usage = body.usages[keeper.usage];
  const std::optional<bool> command = is_command(body, source.type, source.output);
  if (usage == Usage::dropped || usage == Usage::piped || command == false) {
    return source;
  }
  if (!forced && (usage == Usage::undecided || !command)) {
    return std::nullopt;
  }
  if (command) {
    keeper.capture();
    return Outcome{body.type(Form::string, keeper.at), body.mode_none};
  }
  if (keeper.watched) {
    body.watched.push_back({source.output, source.type, body.origin(keeper.at), keeper.at});
  }
  return source;
}

/// A decoded value beside a command is taken for text, since nothing decodes `null` on purpose.
bool gives_text(Body& body, Type type) {
  const bool is_open = body.store.is_variable(type) && body.store[type].kind.admits(Head::string);
  return body.store.form(type) == Form::string || (is_open && !may_become_unit(body, type));
}

bool settle_arms(Body& body, std::vector<Computation>& arms, Outcome joined, Need need,
                 bool forced) {
  const auto runs_command = [&](const Computation& arm) {
    return is_command(body, arm.value.type, arm.modes.output) == true;
  };
  const auto any_type = [&](auto test) {
    return std::ranges::any_of(arms, [&](const auto& arm) { return test(body, arm.value.type); });
  };
  const bool captures = any_type(gives_text);
  if (!forced && !captures && any_type(may_become_unit) &&
      std::ranges::any_of(arms, runs_command)) {
    return false;
  }
  if (!captures && std::ranges::any_of(arms, runs_command)) {
    need.hint = "a command gives its output only beside text, as in cmd ? ''; for another type "
                "decode it, cmd | from-line | int ? 0, or ask `succeeds { cmd }`";
  }
  Type type;
  Type output;
  for (Computation& arm : arms) {
    if (captures && runs_command(arm)) {
      capture_output(body, arm.value.node, arm.at);
      arm.value.type = body.type(Form::string, arm.at);
      arm.modes.output = body.mode_none;
    }
    type = type ? body.join(arm.value.type, type, arm.at, need) : arm.value.type;
    output = output ? types::branch_mode(body.store, output, arm.modes.output, body.level)
                    : arm.modes.output;
  }
  body.expect(type, joined.type, arms.front().at, use_need);
  // A neighbouring stage may have pinned the mode meanwhile, which branches allow.
  std::ignore = types::unify_modes(body.store, output, joined.output);
  return true;
}

bool is_detach_receipt(Body& body, Type type) {
  return labels_of(body.store, type) == std::vector<std::string_view>{"pid", "desc"};
}

/// Whether an unsolved weak type is a decoded value, rather than what a host's door answers.
bool is_decoded(Body& body, Type type, SyntaxId at) {
  const auto decodes_it = [&](const DoorCall& door) {
    return door.decodes && body.store.same(door.type, type);
  };
  return (is_value(body.kind(at)) && body.kind(at) != Kind::force &&
          body.kind(at) != Kind::application && body.kind(at) != Kind::block) ||
         std::ranges::any_of(body.doors, decodes_it);
}

std::string drop_hint(Body& body, Type type, SyntaxId at) {
  const program::BuiltinSignature* builtin = called_builtin(body, at);
  if (builtin != nullptr && hides_program(*builtin)) {
    return fmt::format("this is leat's `{0}`; the program is ^{0}", builtin->name);
  }
  if (builtin != nullptr && builtin->lowering == program::Lowering::use) {
    return "a module's names are read through a binding: let lib = use 'lib.leat'; lib.NAME …";
  }
  switch (body.store.form(type)) {
  case Form::function:
    if (builtin != nullptr && !usual_form(*builtin).empty()) {
      return std::string(usual_form(*builtin));
    }
    return builtin == nullptr
               ? "it still needs an argument"
               : fmt::format("it still needs an argument; `help {}` shows them all", builtin->name);
  case Form::thunk:
    return body.kind(at) == Kind::block ? "a block alone does not run: write !{ … }"
                                        : "a block read with `$` does not run: write !$name";
  case Form::boolean:
    return "test it with `if` or `assert`, or drop it on purpose with `let _ =`";
  default:
    return "bind it with `let`, print it with `echo` or `| to-json`, or drop it with `let _ =`";
  }
}

bool settle_drop(Body& body, Type whole, SyntaxId at, bool forced) {
  const Type type = innermost_element(body, whole);
  const Form form = body.store.form(type);
  if (form == Form::unit || form == Form::handle ||
      (form == Form::record && is_detach_receipt(body, type))) {
    return true;
  }
  if (!forced && may_become_unit(body, type)) {
    return false;
  }
  const bool is_open =
      form == Form::variable && !(body.store.is_weak(type) && is_decoded(body, type, at));
  if (!is_open || !body.fits(type, body.demand(Form::unit, at), at)) {
    const std::string what =
        body.store.is_weak(whole) ? "a decoded value" : a_type(body.store, whole);
    body.report(errors::dropped_value, at,
                fmt::format("{} gives {}, and nothing uses it", body.quoted(at), what),
                "this value would be lost", drop_hint(body, whole, at));
  }
  return true;
}

} // namespace

std::optional<bool> is_command(Body& body, Type type, Type output) {
  if (body.store.form(output) == Form::mode_none) {
    return false;
  }
  if (may_become_unit(body, type)) {
    return std::nullopt;
  }
  return body.store.form(type) == Form::unit;
}

Outcome keep_outcome(Body& body, Outcome source, Keeper keeper) {
  if (const auto known = kept_outcome(body, source, keeper, false)) {
    return *known;
  }
  const Outcome later{body.fresh(), body.fresh()};
  body.choices.add({.yields_to_let = source.type,
                    .held = {source.type, source.output, later.type, later.output},
                    .settle = [&body, source, later, keeper = std::move(keeper)](bool forced) {
                      const auto known = kept_outcome(body, source, keeper, forced);
                      if (known) {
                        body.expect(known->type, later.type, keeper.at, use_need);
                        std::ignore = types::unify_modes(body.store, known->output, later.output);
                      }
                      return known.has_value();
                    }});
  return later;
}

Typed keep_value(Body& body, const Computation& computation, UsageId usage, bool watched) {
  const NodeId node = computation.value.node;
  const SyntaxId at = computation.at;
  const Outcome outcome =
      keep_outcome(body, {computation.value.type, computation.modes.output},
                   {at, usage, watched, [&body, node, at] { capture_output(body, node, at); }});
  body.note({computation.modes.input, outcome.output});
  return {node, outcome.type};
}

void capture_output(Body& body, NodeId node, SyntaxId at) {
  body.code.wrap(node, [&](NodeId command) {
    const std::array block{body.code.closure(at, {}, command)};
    return body.code.primitive(program::Primitive::capture, at, block);
  });
}

Type join_arms(Body& body, std::vector<Computation> arms, const Need& need) {
  const Outcome joined{body.fresh(), body.fresh()};
  Choice choice{.held = {joined.type, joined.output}};
  Type input = arms.front().modes.input;
  for (const Computation& arm : arms) {
    input = types::branch_mode(body.store, input, arm.modes.input, body.level);
    choice.held.insert(choice.held.end(), {arm.value.type, arm.modes.output});
    if (may_become_unit(body, arm.value.type)) {
      choice.yields_to_let = arm.value.type;
    }
  }
  choice.settle = [&body, arms = std::move(arms), joined, need](bool forced) mutable {
    return settle_arms(body, arms, joined, need, forced);
  };
  body.choices.add(std::move(choice));
  body.note({input, joined.output});
  return joined.type;
}

Typed discard(Body& body, Typed value, SyntaxId at) {
  if (body.store.form(value.type) == Form::unit) {
    return value;
  }
  // A call whose type turns out to be Unit is left as it is, so that it can be a tail call.
  const auto settle = [&body, value, at](bool forced) {
    if (!settle_drop(body, value.type, at, forced)) {
      return false;
    }
    if (body.store.form(value.type) != Form::unit) {
      body.code.wrap(value.node, [&](NodeId dropped) {
        return body.code.sequence(at, {dropped}, body.code.unit(at));
      });
    }
    return true;
  };
  body.choices.add({.yields_to_let = value.type, .held = {value.type}, .settle = settle});
  return {value.node, body.type(Form::unit, at)};
}

void check_droppable(Body& body, Type type, SyntaxId at) {
  body.choices.add(
      {.yields_to_let = type, .held = {type}, .settle = [&body, type, at](bool forced) {
         return settle_drop(body, type, at, forced);
       }});
}

void review_watched(Body& body, std::size_t first) {
  std::set<std::pair<Type, Type>> seen;
  const auto is_decided = [&](const Watched& watched) {
    if (is_command(body, watched.type, watched.output) == false ||
        !seen.emplace(body.store.find(watched.type), body.store.find(watched.output)).second) {
      return true;
    }
    if (body.store.form(watched.type) != Form::unit ||
        !types::may_carry_bytes(body.store, watched.output)) {
      return false;
    }
    Problem& problem = body.report(
        errors::bound_command, watched.use,
        fmt::format("{} keeps the result of a block that turns out to be a command, whose output "
                    "was not captured",
                    body.quoted(watched.use)),
        "the result would be `()`",
        "make the block give its output as text, { cmd | from-line }, or where it is run, say that "
        "it is a command: let out = block | from-line");
    body.add_label(problem, watched.binding, "the result is kept here");
    return true;
  };
  const auto begin = body.watched.begin() + static_cast<std::ptrdiff_t>(first);
  body.watched.erase(std::remove_if(begin, body.watched.end(), is_decided), body.watched.end());
}

} // namespace leat::check
