#include "lsp/hover.hpp"

#include "shell/program_search.hpp"
#include "shell/session.hpp"
#include "shell/shell.hpp"
#include "syntax/parser.hpp"

#include <fmt/core.h>

namespace leat::lsp {
namespace {

/// The fence is longer than any run of backquotes in the code, which therefore stays code.
std::string code_block(std::string_view code) {
  std::string fence = "```";
  while (code.contains(fence)) {
    fence += fence;
  }
  return fmt::format("{0}leat\n{1}{2}{0}", fence, code, code.ends_with('\n') ? "" : "\n");
}

void add_paragraph(std::string& text, std::string_view paragraph) {
  if (!paragraph.empty()) {
    text += text.empty() ? "" : "\n\n";
    text += paragraph;
  }
}

std::string describe_definition(const Analysis& analysis, const Mention& mention) {
  const Cursor definition = mention.definition;
  std::string text;
  if (analysis[definition].kind == Kind::label) {
    const Location declaration = analysis.locate(analysis.parent(definition));
    text = code_block(declaration.file->text(declaration.span));
  } else {
    const std::string general = type_text(analysis, definition);
    const std::string type = general.empty() ? type_text(analysis, mention.at) : general;
    text = code_block(type.empty() ? std::string(mention.name)
                                   : fmt::format("{} : {}", mention.name, type));
  }
  add_paragraph(text, documentation_of(analysis, definition));
  return text;
}

} // namespace

std::string type_text(const Analysis& analysis, Cursor cursor) {
  auto type = analysis.index().type_of(cursor.file, cursor.node);
  const Kind role = analysis.parent_kind(cursor);
  if (!type && analysis[cursor].kind == Kind::label &&
      (role == Kind::index || role == Kind::member)) {
    type = analysis.index().type_of(cursor.file, analysis.parent(cursor).node);
  }
  return type ? types::print(*type) : "";
}

std::string documentation_of(const Analysis& analysis, Cursor definition) {
  Cursor statement = analysis.parent(definition);
  if (analysis[definition].kind == Kind::name_pattern) {
    statement = analysis.let_of(definition);
  }
  return statement ? syntax::documentation(analysis.tree(statement.file), statement.node) : "";
}

std::string describe_builtin(const vm::Builtin& builtin) {
  std::string text(builtin.summary);
  add_paragraph(text, builtin.example.empty() ? "" : code_block(builtin.example));
  return text;
}

std::string describe_mention(const shell::Shell& shell, const Analysis& analysis,
                             const Mention& mention) {
  if (mention.definition) {
    return describe_definition(analysis, mention);
  }
  const Kind kind = analysis[mention.at].kind;
  const vm::BuiltinTable& builtins = shell.session().builtins();
  const bool is_dotted = analysis.parent_kind(mention.at) == Kind::dotted_name;
  const auto builtin = kind == Kind::variable || (kind == Kind::command_name && !is_dotted)
                           ? builtins.find(mention.name)
                           : program::BuiltinId();
  if (kind == Kind::command_name && !builtin) {
    const std::string_view name =
        is_dotted ? analysis[analysis.parent(mention.at)].text : mention.name;
    const auto path = shell::find_program(shell.context(), name);
    return path ? "A program:\n\n" + code_block(*path) : "No program of this name is on `PATH`.";
  }
  std::string type = type_text(analysis, mention.at);
  if (builtin && type.empty()) {
    type = builtins[builtin].signature.type;
  }
  std::string text = type.empty() ? "" : code_block(fmt::format("{} : {}", mention.name, type));
  if (const auto shape = analysis.index().door_at(mention.at.file, mention.at.node)) {
    add_paragraph(text, "This door admits:\n\n" + code_block(types::print(*shape)));
  }
  if (builtin) {
    add_paragraph(text, describe_builtin(builtins[builtin]));
  }
  return text;
}

} // namespace leat::lsp
