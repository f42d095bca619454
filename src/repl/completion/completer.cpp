#include "repl/completion/completer.hpp"

#include "repl/advice/outline.hpp"
#include "repl/completion/fields.hpp"
#include "repl/completion/files.hpp"
#include "repl/completion/quoting.hpp"
#include "types/scheme.hpp"

#include <algorithm>
#include <optional>
#include <utility>

namespace leat::repl {
namespace {

using syntax::Token;
using syntax::TokenKind;

std::size_t name_start(std::string_view text) {
  std::size_t start = text.size();
  while (start > 0 && is_name_byte(text[start - 1])) {
    --start;
  }
  return start;
}

/// What the parser would take a letter at the end of the text for.
TokenKind kind_of_next(std::string_view text) {
  const Outline probe(std::string(text) + "x");
  const bool is_read = !probe.tokens.empty() && probe.tokens.back().span.end > text.size();
  return is_read ? probe.tokens.back().kind : TokenKind::word;
}

std::size_t word_start(const Outline& outline) {
  std::size_t start = outline.source->text().size();
  for (std::size_t index = outline.tokens.size(); index-- > 0;) {
    const auto& [kind, span] = outline.tokens[index];
    if (span.end != start || kind == TokenKind::punctuation || kind == TokenKind::symbol ||
        kind == TokenKind::redirect) {
      break;
    }
    start = span.begin;
  }
  return start;
}

void add_bindings(std::vector<Candidate>& candidates, const Surroundings& surroundings,
                  const Outline& outline, const std::string& ending) {
  for (const auto& [name, scheme] : surroundings.environment.bindings) {
    candidates.push_back({name, name, ending, types::print(scheme), Role::variable});
  }
  for (const auto& [kind, span] : outline.tokens) {
    if (kind == TokenKind::binding && span.end < outline.source->text().size()) {
      const std::string name(outline.source->text(span));
      candidates.push_back({name, name, ending, {}, Role::variable});
    }
  }
}

void add_builtins(std::vector<Candidate>& candidates, const Surroundings& surroundings,
                  const std::string& ending) {
  for (std::size_t index = 0; index < surroundings.builtins->size(); ++index) {
    const auto& signature = surroundings.builtins->signature(program::BuiltinId(index));
    const std::string name(signature.name);
    candidates.push_back({name, name, ending, std::string(signature.type), Role::command});
  }
}

Completions matching_names(std::vector<Candidate> candidates, std::string_view text,
                           std::size_t begin) {
  keep_matching(candidates, text.substr(begin));
  sort_by_label(candidates);
  return {begin, std::move(candidates)};
}

/// After `$name[`, or straight after an index or a whole name that has fields.
Completions complete_field(const Surroundings& surroundings, std::string_view text) {
  const std::size_t bracket = text.rfind('[');
  if (bracket != std::string_view::npos && !text.substr(bracket).contains(']')) {
    std::string_view start = text.substr(bracket + 1);
    start.remove_prefix(start.starts_with('\'') ? 1 : 0);
    std::vector<Candidate> fields = fields_after(surroundings, text.substr(0, bracket));
    keep_matching(fields, start);
    if (!fields.empty()) {
      return {bracket + 1, std::move(fields)};
    }
  }
  return {};
}

Completions open_field(const Surroundings& surroundings, std::string_view text) {
  Completions completions{text.size(), fields_after(surroundings, text)};
  for (Candidate& field : completions.candidates) {
    field.text.insert(0, "[");
  }
  return completions;
}

Completions complete_variable(const Surroundings& surroundings, const Outline& outline) {
  const std::string_view text = outline.source->text();
  const std::size_t begin = name_start(text);
  std::vector<Candidate> candidates;
  add_bindings(candidates, surroundings, outline, "");
  if (text.substr(0, begin).ends_with('$')) {
    candidates.push_back({"ENV", "ENV", "", "Map String", Role::variable});
  } else {
    add_builtins(candidates, surroundings, "(");
  }
  Completions names = matching_names(std::move(candidates), text, begin);
  const bool is_whole =
      names.candidates.size() == 1 && names.candidates[0].text == text.substr(begin);
  return is_whole ? open_field(surroundings, text) : names;
}

Completions complete_command(const Surroundings& surroundings, const Outline& outline,
                             std::size_t begin) {
  const std::string_view text = outline.source->text();
  const std::string_view word = text.substr(begin);
  std::vector<Candidate> candidates;
  if (!text.substr(0, begin).ends_with('^')) {
    if (word.contains('.')) {
      candidates = members_of(surroundings, word.substr(0, word.find('.')));
    }
    add_bindings(candidates, surroundings, outline, " ");
    add_builtins(candidates, surroundings, " ");
    for (const std::string& alias : surroundings.aliases()) {
      candidates.push_back({alias, spell_text(alias, 0), " ", "alias"});
    }
  }
  for (const std::string& program : programs_starting_with(surroundings, word)) {
    candidates.push_back({program, spell_text(program, 0), " "});
  }
  Completions names = matching_names(std::move(candidates), text, begin);
  return names.candidates.empty() ? complete_path(surroundings, outline, begin, PathFilter::folders)
                                  : names;
}

Completions complete_argument(const Surroundings& surroundings, const Outline& outline,
                              std::size_t begin) {
  const std::string_view text = outline.source->text();
  const auto commands =
      std::find_if(outline.tokens.rbegin(), outline.tokens.rend(),
                   [](const Token& each) { return each.kind == TokenKind::command; });
  const std::string_view command =
      commands == outline.tokens.rend() ? "" : outline.source->text(commands->span);
  if (command == "help") {
    std::vector<Candidate> names;
    add_builtins(names, surroundings, "");
    return matching_names(std::move(names), text, begin);
  }
  Completions paths = complete_path(surroundings, outline, begin,
                                    command == "cd" ? PathFilter::folders : PathFilter::any);
  const std::size_t equals = text.find('=', begin);
  if (paths.candidates.empty() && equals != std::string_view::npos) {
    return complete_path(surroundings, outline, equals + 1, PathFilter::any);
  }
  return paths;
}

} // namespace

Completions complete_at_end(const Surroundings& surroundings, std::string_view text) {
  if (Completions fields = complete_field(surroundings, text); !fields.candidates.empty()) {
    return fields;
  }
  if (text.ends_with(']')) {
    return open_field(surroundings, text);
  }
  const Outline outline(text);
  if (kind_of_next(text.substr(0, name_start(text))) == TokenKind::variable &&
      kind_of_next(text) == TokenKind::variable) {
    return complete_variable(surroundings, outline);
  }
  const std::size_t begin = word_start(outline);
  const std::string_view word = text.substr(begin);
  const TokenKind kind = kind_of_next(text.substr(0, begin));
  if (word.starts_with('#') || kind == TokenKind::binding || kind == TokenKind::type) {
    return {};
  }
  if (kind != TokenKind::command && !text.substr(0, begin).ends_with('^')) {
    return complete_argument(surroundings, outline, begin);
  }
  if (word.find_first_of("/~'\"") != std::string_view::npos) {
    return complete_path(surroundings, outline, begin, PathFilter::programs);
  }
  return complete_command(surroundings, outline, begin);
}

} // namespace leat::repl
