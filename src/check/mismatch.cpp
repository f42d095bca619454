#include "check/mismatch.hpp"

#include "base/text.hpp"
#include "check/error_codes.hpp"
#include "check/wording.hpp"

#include <fmt/core.h>

#include <charconv>
#include <cmath>

namespace leat::check {
namespace {

using types::Clash;
using types::Form;
using types::Head;

constexpr std::string_view text_for_number_hint = "`int` and `float` read a number from text";

bool is_numeral(std::string_view text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc{} && end == text.end() && std::isfinite(number);
}

bool is_only_number(types::Store& store, types::Type type) {
  const Form form = store.form(type);
  return form == Form::integer || form == Form::floating ||
         (form == Form::variable && store[type].kind.heads == types::number_kind.heads);
}

/// For a block where a value is needed, or the other way round. Empty if neither is a block.
std::string block_hint(Form has, Form needs) {
  if (has == Form::function) {
    return needs == Form::thunk ? "this block takes no parameters: remove its `|…|`"
                                : "it still needs an argument; call it as !{f $x}";
  }
  if (has == Form::thunk) {
    return needs == Form::function ? "give the block a parameter: { |x| … }, or { |_| … }"
                                   : "run the block to get its value: !{ … } or !$name";
  }
  const bool needs_block = needs == Form::function || needs == Form::thunk;
  return needs_block ? "write a block, { … }, or pass a named one with its `$`" : "";
}

std::string conversion_hint(types::Store& store, types::Type found, types::Type wanted) {
  const Form has = store.form(found);
  const Form needs = store.form(wanted);
  if (is_only_number(store, found) && is_only_number(store, wanted)) {
    return "Ints and Floats do not mix: write a Float with its point (2.0), or convert with "
           "`float`, `int` or `round`";
  }
  if (has == Form::string && is_only_number(store, wanted)) {
    return std::string(text_for_number_hint);
  }
  if (needs == Form::string && (is_only_number(store, found) || has == Form::boolean)) {
    return "quotes make it text: '…' around a numeral, or \"$n\"";
  }
  if (has == Form::unit && needs == Form::boolean) {
    return "a command's status is not a Bool; `succeeds { … }` asks whether it works";
  }
  if (has == Form::unit && needs == Form::list) {
    return "a command gives no list until its output is decoded: cmd | from-lines";
  }
  if (std::string hint = block_hint(has, needs); !hint.empty()) {
    return hint;
  }
  if (has == Form::variant) {
    return "take the variant apart first: case $v [`some: { |x| … }, `none: { … }]";
  }
  if (has == Form::string && needs == Form::list) {
    return "`lines`, `words` and `split-on` make a list from text, `slice` cuts text, and [$x] is "
           "a list of one";
  }
  if (has == Form::list && needs == Form::record && store.map_element(wanted)) {
    return "the empty map is written [:], and `from-entries` makes a map from a list";
  }
  if (has == Form::list && needs != Form::record) {
    return "take one element with [0], or make one text with `intercalate`";
  }
  if (has == Form::record && needs == Form::list) {
    return "`keys`, `values` and `entries` make a list from a map, and `map-values` keeps its keys";
  }
  if (has == Form::record && needs == Form::variable && store[wanted].kind.admits(Head::map)) {
    return "a record is not a map; double-quoted keys make one: [\"a\": 1]";
  }
  if (has == Form::record) {
    return "read one field with [name], or make text of it with `str`";
  }
  if (needs == Form::variable) {
    return has == Form::unit ? "`()` is no value to work with; a command's output is !{ … }"
                             : "convert it first; a splice, \"$x\", makes text of any scalar";
  }
  return "change one of the two so that they agree; tags (`a 1, `b 'x') let types be mixed";
}

void add_source(Explanation& explanation, types::Origin origin, std::string text) {
  if (origin) {
    explanation.sources.emplace_back(origin, std::move(text));
  }
}

Explanation explain_types(types::Store& store, const types::Mismatch& mismatch,
                          const Parties& parties) {
  const std::string found = a_type(store, mismatch.found);
  const std::string wanted = a_type(store, mismatch.wanted);
  const bool is_whole = store.find(mismatch.found) == store.find(parties.found);
  const bool is_kind = store.is_variable(mismatch.found) || store.is_variable(mismatch.wanted);
  Explanation explanation{
      .code = is_kind ? &errors::kind_mismatch : &errors::type_mismatch,
      .message =
          fmt::format("{} needs {}, but {} is {}", parties.needer, a_type(store, parties.wanted),
                      parties.subject, a_type(store, parties.found)),
      .label = is_whole ? "is " + found
                        : fmt::format("{} meets {}{}", found, wanted, within_path(mismatch)),
      .hint = conversion_hint(store, mismatch.found, mismatch.wanted)};
  const bool is_in_field = !mismatch.path.empty() && store.is_variable(mismatch.wanted);
  if (is_in_field && store[mismatch.wanted].kind.heads == types::Kind::every_head) {
    // Only what another field had made of the variable can have been in the way.
    explanation.label = fmt::format("holds {}{}", found, within_path(mismatch));
    explanation.hint = "these fields must have one type, as a map's values do; convert one, with "
                       "`str` or `float`";
  } else if (is_in_field) {
    // A kind that a record asks of all its fields does not show in its type.
    explanation.message = fmt::format("{} needs {}{}, but there {} holds {}", parties.needer,
                                      wanted, within_path(mismatch), parties.subject, found);
  }
  if (mismatch.clash == Clash::record_and_map) {
    explanation.code = &errors::extra_field;
    explanation.hint = "a record is not a map: bare keys make a record, [a: 1], and double-quoted "
                       "keys make a map, [\"a\": 1]";
  }
  add_source(explanation, store[mismatch.wanted].origin, "so " + wanted + " is needed");
  add_source(explanation, store[mismatch.found].origin, "so it is " + found);
  return explanation;
}

std::string near_or_listed(std::string_view label, const std::vector<std::string_view>& labels,
                           std::string_view introduction) {
  if (const auto near = nearest_name(label, labels)) {
    return fmt::format("did you mean `{}`?", excerpt(*near));
  }
  return labels.empty() ? "it is empty" : fmt::format("{} {}", introduction, listed(labels));
}

/// A field or a tag that only one side has.
Explanation explain_label(types::Store& store, const types::Mismatch& mismatch,
                          const Parties& parties) {
  const bool is_tag = store.form(mismatch.found) == Form::variant;
  const bool is_missing = mismatch.clash == Clash::missing_label;
  const types::Type lacker = is_missing ? mismatch.found : mismatch.wanted;
  const std::string name =
      fmt::format("{} `{}`", is_tag ? "tag" : "field", excerpt(mismatch.label));
  const std::string_view has = is_tag ? "may have the" : "has the";
  const std::string_view objects = is_tag ? "does not cover" : "does not allow";
  const ErrorCode& field_code = is_missing ? errors::missing_field : errors::extra_field;
  Explanation explanation{.code = is_tag ? &errors::unhandled_tag : &field_code,
                          .label = fmt::format("{} {}", is_missing ? "has no" : has, name),
                          .hint = near_or_listed(mismatch.label, labels_of(store, lacker),
                                                 is_missing ? "it has" : "it takes only")};
  explanation.message =
      fmt::format("{} {}{}, which {} {}", parties.subject, explanation.label, within_path(mismatch),
                  parties.needer, is_missing ? "needs" : objects);
  if (is_tag && !is_missing) {
    explanation.hint = fmt::format(
        "a `case` needs an arm for each tag, `{}: {{ … }}, or a last arm _: {{ … }}; {}",
        excerpt(mismatch.label), explanation.hint);
  }
  add_source(explanation, mismatch.label_origin, (is_missing ? "needs the " : "gives the ") + name);
  add_source(explanation, store[lacker].origin,
             is_missing ? "does not give it" : "has no place for it");
  return explanation;
}

Explanation explain_exactness(types::Store& store, const types::Mismatch& mismatch,
                              const Parties& parties) {
  const bool wants_exact = store.form(store.row(mismatch.wanted).tail) == Form::closed_tail;
  const types::Type exact = wants_exact ? mismatch.wanted : mismatch.found;
  const types::Type open = wants_exact ? mismatch.found : mismatch.wanted;
  Explanation explanation{
      .code = &errors::extra_field,
      .message = fmt::format("{} joins a record{} that may have further fields with {}, which may "
                             "have none",
                             parties.needer, within_path(mismatch), a_type(store, exact)),
      .label = "the fallback `[:]` has none of these fields",
      .hint = "end an annotation's fields with `...`, or hold the value to exactly these fields "
              "here, with !{admit $x}"};
  add_source(explanation, store[open].origin, "may have further fields");
  add_source(explanation, store[exact].origin, "has exactly these");
  return explanation;
}

Explanation explain_modes(types::Store& store, const types::Mismatch& mismatch,
                          const Parties& parties) {
  const std::string_view verb = mismatch.clash == Clash::input_modes ? "read" : "write";
  Explanation explanation{
      .code = &errors::mode_mismatch,
      .message =
          fmt::format("{} needs {}, but {} is {}", parties.needer, a_type(store, mismatch.wanted),
                      parties.subject, a_type(store, mismatch.found)),
      .label = fmt::format("one of the two blocks {}s bytes, and the other does not", verb),
      .hint = "an encoder such as `to-line` writes a value as bytes, and a decoder such as "
              "`from-lines`, or a capture !{ … }, turns bytes into a value"};
  add_source(explanation, store[mismatch.wanted].origin, "the other block");
  return explanation;
}

} // namespace

Explanation explain(types::Store& store, const types::Mismatch& mismatch, const Parties& parties) {
  switch (mismatch.clash) {
  case Clash::types:
  case Clash::record_and_map:
    return explain_types(store, mismatch, parties);
  case Clash::missing_label:
  case Clash::extra_label:
    return explain_label(store, mismatch, parties);
  case Clash::exact_and_open:
    return explain_exactness(store, mismatch, parties);
  case Clash::input_modes:
  case Clash::output_modes:
    return explain_modes(store, mismatch, parties);
  case Clash::cycle:
    return {.code = &errors::endless_type,
            .message =
                fmt::format("{} would be a block that takes or gives itself", parties.subject),
            .label = "its type would have no end",
            .hint = "look for a call with an argument missing, or put the block in a record"};
  }
  std::unreachable();
}

void advise_on_numeral_text(Diagnostic& diagnostic) {
  if (!diagnostic.hint.starts_with(text_for_number_hint)) {
    return;
  }
  for (const Label& label : diagnostic.labels) {
    const std::string_view written = label.location.file->text(label.location.span);
    if (label.text.ends_with("is a String") && is_numeral(written)) {
      diagnostic.hint = fmt::format("a bare {0} is text, since no number prints that way; the "
                                    "number is $[{0}]",
                                    excerpt(written));
    }
  }
}

std::string within_path(const types::Mismatch& mismatch) {
  std::string path;
  for (const std::string_view label : mismatch.path) {
    path += path.empty() ? "" : ".";
    path += label;
  }
  return path.empty() ? "" : fmt::format(" in `{}`", excerpt(path));
}

std::vector<std::string_view> labels_of(types::Store& store, types::Type type) {
  std::vector<std::string_view> labels;
  for (const types::RowField& field : store.row(type).fields) {
    if (store.form(field.presence) != Form::absent) {
      labels.push_back(field.label);
    }
  }
  return labels;
}

} // namespace leat::check
