#include "repl/advice/language_advisor.hpp"

#include "repl/completion/completer.hpp"
#include "repl/completion/files.hpp"

#include <algorithm>
#include <utility>

namespace leat::repl {
namespace {

using syntax::TokenKind;

/// A longer paste is neither coloured nor checked until it runs, so that keys stay quick.
constexpr std::size_t most_advised_bytes = std::size_t{32} << 10U;

Role role_of(TokenKind kind) {
  switch (kind) {
  case TokenKind::comment:
    return Role::comment;
  case TokenKind::keyword:
    return Role::keyword;
  case TokenKind::command:
    return Role::command;
  case TokenKind::string:
    return Role::text;
  case TokenKind::escape:
  case TokenKind::number:
  case TokenKind::constant:
  case TokenKind::tag:
  case TokenKind::type:
  case TokenKind::wildcard:
    return Role::constant;
  case TokenKind::variable:
  case TokenKind::binding:
    return Role::variable;
  case TokenKind::symbol:
  case TokenKind::redirect:
    return Role::punctuation;
  case TokenKind::word:
  case TokenKind::label:
  case TokenKind::punctuation:
    break;
  }
  return Role::plain;
}

} // namespace

LanguageAdvisor::LanguageAdvisor(Surroundings surroundings)
    : surroundings_(std::move(surroundings)) {}

void LanguageAdvisor::move_to(Surroundings surroundings) {
  surroundings_ = std::move(surroundings);
  programs_found_.clear();
}

std::vector<Highlight> LanguageAdvisor::highlight(std::string_view text) {
  std::vector<Highlight> highlights;
  if (text.empty() || text.size() > most_advised_bytes) {
    return highlights;
  }
  const Outline outline(text);
  for (const auto& [kind, span] : outline.tokens) {
    const bool is_unknown =
        kind == TokenKind::command && !is_command(std::string(outline.source->text(span)), outline);
    highlights.push_back({span, is_unknown ? Role::unknown_command : role_of(kind)});
  }
  return highlights;
}

bool LanguageAdvisor::is_command(const std::string& name, const Outline& outline) {
  const std::string head = name.substr(0, name.find('.'));
  const auto binds_head = [&](const syntax::Token& token) {
    return token.kind == TokenKind::binding && outline.source->text(token.span) == head;
  };
  if (surroundings_.builtins->find(name) || surroundings_.environment.bindings.contains(head) ||
      std::ranges::count(surroundings_.aliases(), name) > 0 ||
      std::ranges::any_of(outline.tokens, binds_head)) {
    return true;
  }
  const auto [known, is_new] = programs_found_.try_emplace(name);
  if (is_new) {
    known->second = is_program(surroundings_, name);
  }
  return known->second;
}

bool LanguageAdvisor::is_open(std::string_view text) {
  return parse_entry(text).incomplete;
}

std::optional<std::size_t> LanguageAdvisor::depth_after(std::string_view text) {
  const Outline outline(text);
  if (outline.closers.find_first_of("'\"") != std::string::npos) {
    return std::nullopt;
  }
  return outline.closers.size();
}

std::optional<Problem> LanguageAdvisor::find_problem(std::string_view text) {
  if (text.empty() || text.size() > most_advised_bytes || is_open(text)) {
    return std::nullopt;
  }
  const SourcePtr source = entry_source(text);
  std::vector<Diagnostic> diagnostics;
  try {
    diagnostics = check::Checker(*surroundings_.builtins)
                      .check({.file = {.source = source},
                              .kind = check::UnitKind::session,
                              .environment = &surroundings_.environment,
                              .load_module = surroundings_.load_module,
                              .background_jobs = true,
                              .finalize = false})
                      .diagnostics;
  } catch (const check::IntegrityFailure& failure) {
    return Problem{.message = failure.what()};
  }
  std::erase_if(diagnostics,
                [](const Diagnostic& each) { return each.severity != Severity::error; });
  if (diagnostics.empty()) {
    return std::nullopt;
  }
  Problem problem{.message = diagnostics.front().message};
  for (const Diagnostic& diagnostic : diagnostics) {
    for (const Label& label : diagnostic.labels) {
      if (label.location.file == source) {
        problem.spans.push_back(label.location.span);
      }
    }
  }
  return problem;
}

Completions LanguageAdvisor::complete(std::string_view text, std::size_t cursor) {
  return complete_at_end(surroundings_, text.substr(0, cursor));
}

} // namespace leat::repl
