// The recursive-descent parser behind `parse`, with one source file for each group of rules.
// A rule starts at its first token and leaves one node on the stack of unfinished children.
// Every cycle of rules passes a `Nested`, which bounds it, and a `with_stack_room`.
#pragma once

#include "base/native_stack.hpp"
#include "syntax/parser.hpp"
#include "syntax/scanner.hpp"
#include "syntax/tree.hpp"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace leat::syntax {

class Parser : Scanner {
public:
  Parser(SourcePtr file, ParseOptions options, std::vector<Token>* tokens);

  Tree run();

private:
  /// Where a node starts, in the text and on the stack.
  struct Mark {
    std::uint32_t begin = 0;
    std::uint32_t height = 0;
  };

  /// All that must be undone to read a stretch of text again.
  struct Checkpoint {
    Mark mark;
    std::size_t nodes = 0;
    std::size_t child_ids = 0;
    std::size_t decorations = 0;
    std::size_t diagnostics = 0;
    Context context;
  };

  /// What a bare word is when nothing follows it: `return ls` gives text, and `ls` runs.
  enum class LoneWord : std::uint8_t { command, value };
  /// What a bare name is: text among words, and a variable in an expression.
  enum class Notation : std::uint8_t { words, expression };

  /// The state of one word, or of one choice in `{a,b}`.
  struct WordState {
    bool is_flag = false;
    bool is_choice = false;
    /// Where the value of `NAME=value` starts, in which a `~` may also follow a `:`.
    std::optional<std::uint32_t> assigned_from;
    /// Brackets that are text, and still open.
    std::uint32_t open_brackets = 0;
  };

  /// How many bytes at each end of the text are those of the earlier tree's.
  struct Unchanged {
    std::size_t prefix = 0;
    std::size_t suffix = 0;
    /// The first of its statements that has not been passed.
    std::size_t next_statement = 0;
  };

  // parser.cpp: building the tree.
  Mark mark() const { return {position_, static_cast<std::uint32_t>(stack_.size())}; }

  std::size_t count_since(Mark start) const { return stack_.size() - start.height; }

  Node& top() { return tree_.nodes[stack_.back()]; }

  NodeId pop();
  /// Takes back the leaf that was made last.
  Node drop_leaf();

  Node& leaf(Kind kind, Span span, std::string_view text = {}, bool marked = false) {
    stack_.emplace_back(tree_.nodes.size());
    Node& node = tree_.nodes.items.emplace_back();
    node.kind = kind;
    node.marked = marked;
    node.span = span;
    node.text = text;
    node.first_child = static_cast<std::uint32_t>(tree_.child_ids.size());
    return node;
  }

  void take_leaf(Kind kind, TokenKind token, std::size_t length);
  void omitted();
  void finish(Kind kind, Mark start, std::string_view text = {}, bool marked = false);
  /// Like `finish`, for a node that ends with its last child rather than with the last token.
  void finish_at_child(Kind kind, Mark start);
  std::string_view keep(std::string text);
  bool refuse_unreadable_file();

  // recovery.cpp
  Checkpoint checkpoint(Mark start) const;
  void recovering_statement();
  void recover(const Checkpoint& start, SyntaxError& error);
  std::uint32_t find_damage_end(const Checkpoint& start, SyntaxError& error);
  void point_at_misaligned_block(const Checkpoint& start, SyntaxError& error) const;
  void rewind(const Checkpoint& start);
  void salvage_binding(Mark start, std::uint32_t end);

  // reuse.cpp
  void compare_with_earlier();
  bool reuse_statement();
  void copy_statement(const TopStatement& statement, std::uint32_t shift);

  // statements.cpp
  bool skip_to_statement();
  void statement();
  void end_statement(Mark start);
  void binding();
  void chain();
  void pipeline();
  void need_operand(Span symbol, std::string_view wanted);
  bool at_stage_end() const;
  void stage(LoneWord lone_word = LoneWord::command);
  void stage_body(LoneWord lone_word, std::size_t first_decoration);
  bool at_call_form() const;
  void call(LoneWord lone_word, std::size_t first_decoration);
  bool head(LoneWord lone_word);
  void name_command(Mark start);
  void block();
  void block_body();
  void group();

  // control.cpp
  void conditional();
  void condition_and_body();
  void branch_body();
  void case_of();
  void arm();
  void return_value();

  // redirects.cpp
  std::string_view assigned_name() const;
  bool assignment();
  bool at_redirect() const;
  bool redirect(std::size_t first_decoration);
  void refuse_second_redirect(std::size_t first_decoration);

  // words.cpp
  void argument();
  void value();
  void atom();
  void tag(Notation notation);
  void take_tag_name();
  void word(std::optional<std::uint32_t> assigned_from = {});
  void piece(WordState& state);
  bool starts_piece(std::uint32_t offset, const WordState& state);
  bool bare_text(WordState& state);
  bool starts_alternatives(std::uint32_t offset);
  void alternatives(const WordState& outer);
  void make_text(NodeId literal);

  // quotes.cpp
  void single_quoted();
  void double_quoted();
  void escape(std::string& decoded);
  bool starts_splice(std::uint32_t offset) const;
  void splice();
  void variable();
  void indexes(Mark start);

  // collections.cpp
  bool next_item(Mark start);
  void collection(Notation notation);
  void collection_item(Notation notation);
  void make_key();
  void finish_collection(Mark start);

  // expressions.cpp
  void bracketed_expression();
  void expression();
  void statement_expression();
  void operation_chain(int loosest, bool logic);
  void unary();
  void postfix();
  void arguments();
  void primary();
  void named_primary();
  void parenthesised_expression();
  void numeral(Mark start, bool negative);
  bool at_expression_atom() const;
  void close_expression(std::string_view closer);

  // patterns.cpp
  void typed_pattern();
  void pattern();
  void name_pattern();
  void bracket_pattern();
  std::size_t key_length() const;
  void key_label();
  void parameters();

  // annotations.cpp
  bool at_declaration(std::string_view keyword, char after_name) const;
  void type_declaration();
  void type();
  void type_form();
  void named_type();
  void bracket_type();
  void variant_type();
  void arrow_types();

  // effects.cpp
  void effect_declaration();
  bool next_member(bool first, std::string_view hint);
  void operation_name();
  void operation();
  bool at_handle() const;
  void handle();
  void handler_heading();
  void body();
  void clause();
  void clause_parameters();
  void resume(Notation notation);
  void operand(Notation notation);

  // habits.cpp: other shells' spellings. Those that return have found nothing to refuse.
  void refuse_foreign_command();
  void refuse_foreign_redirect();
  void refuse_here_document();
  void refuse_foreign_test() const;
  [[noreturn]] void refuse_foreign_splice() const;
  [[noreturn]] void refuse_backquote(std::uint32_t offset) const;
  [[noreturn]] void refuse_lone_decoration(std::size_t first_decoration) const;

  // slips.cpp
  void refuse_foreign_head(Mark start, bool alone);
  void refuse_dollar_call(Span span, bool alone) const;
  void refuse_tight_block(std::string_view head) const;
  void refuse_bare_comparison(Mark start);
  [[noreturn]] void refuse_call_form() const;
  [[noreturn]] void refuse_missing_body(Mark condition) const;
  [[noreturn]] void refuse_trailing_text() const;
  [[noreturn]] void refuse_operator(std::string_view closer) const;

  ParseOptions options_;
  Tree tree_;
  /// Finished nodes that wait for their parent.
  std::vector<NodeId> stack_;
  /// The assignments and redirects of the stages being read.
  std::vector<NodeId> decorations_;

  /// How much text recovery has read twice, which is bounded to keep parsing linear.
  std::size_t reread_ = 0;
  bool gave_up_ = false;
  bool reads_far_ = false;
  Unchanged unchanged_;
};

} // namespace leat::syntax
