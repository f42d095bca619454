#include "syntax/layout.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

namespace leat::syntax {
namespace {

/// What the tree knows of the token at an offset, and its spelling does not tell.
struct TokenRole {
  bool leads : 1 = false;
  bool is_sign : 1 = false;
  bool opens_type : 1 = false;
  bool opens_handle : 1 = false;
  bool opens_clause_parameters : 1 = false;
  bool names_operation : 1 = false;
  bool closes_collection : 1 = false;
  bool names_handled_effect : 1 = false;
};

std::vector<TokenRole> find_roles(const Tree& tree) {
  std::vector<TokenRole> roles(tree.file->text().size() + 1);
  for (std::size_t index = 0; index < tree.nodes.size(); ++index) {
    const NodeId id(index);
    const Span span = tree[id].span;
    const auto role_of = [&](NodeId node) -> TokenRole& { return roles[tree[node].span.begin]; };
    switch (tree[id].kind) {
    case Kind::statements:
      std::ranges::for_each(tree.children(id), [&](NodeId child) { role_of(child).leads = true; });
      break;
    case Kind::operation:
      role_of(id).leads = true;
      role_of(tree.child(id, 0)).names_operation = true;
      break;
    case Kind::clause:
      role_of(id).leads = true;
      role_of(tree.child(id, 1)).opens_clause_parameters = true;
      break;
    case Kind::handle:
      role_of(id).opens_handle = true;
      role_of(tree.child(id, 1)).names_handled_effect = true;
      break;
    case Kind::unary:
    case Kind::integer:
    case Kind::floating:
      role_of(id).is_sign = true;
      break;
    case Kind::block_type:
      role_of(id).opens_type = true;
      break;
    case Kind::list:
    case Kind::record:
    case Kind::map:
    case Kind::case_of:
    case Kind::list_pattern:
    case Kind::record_pattern:
    case Kind::record_type:
      roles[span.end - 1].closes_collection = true;
      break;
    default:
      break;
    }
  }
  return roles;
}

/// A text with splices is one token here: what stands in quotes is left as it is.
std::vector<Token> tokens_with_whole_strings(const Tree& tree) {
  std::vector<Span> strings;
  for (const Node& node : tree.nodes) {
    if (node.kind == Kind::interpolation) {
      strings.push_back(node.span);
    }
  }
  std::ranges::sort(strings, {}, &Span::begin);
  std::vector<Token> tokens;
  for (Token token : tokenize(tree.file)) {
    if (!tokens.empty() && token.span.begin < tokens.back().span.end) {
      continue;
    }
    const auto string = std::ranges::lower_bound(strings, token.span.begin, {}, &Span::begin);
    if (string != strings.end() && string->begin == token.span.begin) {
      token.span = *string;
    }
    tokens.push_back(token);
  }
  return tokens;
}

bool is_bare(const LayoutItem& item) {
  return item.kind == TokenKind::word || item.kind == TokenKind::command ||
         item.kind == TokenKind::label;
}

class LayoutBuilder {
public:
  explicit LayoutBuilder(const Tree& tree) : file_(*tree.file), roles_(find_roles(tree)) {}

  void add(Token token) {
    LayoutItem item{.text = file_.text(token.span), .kind = token.kind};
    const TokenRole role = roles_[token.span.begin];
    measure_gap(item, token.span);
    if (!item.is_punctuation(";")) {
      settle_semicolon(item);
    } else if (!semicolon_ && item.line_ends == 0 && in_statement_) {
      semicolon_ = true;
      return;
    } else {
      carried_line_ends_ = item.line_ends;
      return;
    }
    item.leads = role.leads || (!open_.empty() && open_.back().item_is_next);
    choose_gaps(item, role);
    if (item.kind == TokenKind::punctuation) {
      place_punctuation(item, role);
    }
    append(item, role);
  }

  std::vector<LayoutItem> finish() { return std::move(items_); }

private:
  static constexpr std::ptrdiff_t most_pieces = 16;

  struct Bracket {
    std::string_view opener;
    /// The first item inside it, after a block's parameters.
    std::size_t first_inside = 0;
    bool is_tight = false;
    bool is_broken = false;
    bool in_parameters = false;
    bool item_is_next = false;
  };

  void measure_gap(LayoutItem& item, Span span) {
    const std::string_view gap = file_.text({previous_end_, span.begin});
    const auto backslashes = std::ranges::count(gap, '\\');
    const auto line_ends = static_cast<std::uint32_t>(std::ranges::count(gap, '\n') - backslashes);
    item.touches = gap.empty();
    item.line_ends = std::max(line_ends, std::exchange(carried_line_ends_, 0));
    item.continued = backslashes > 0 && item.line_ends == 0 && !item.is_comment();
    previous_end_ = span.end;
  }

  /// A `;` stays only between two statements on one line.
  void settle_semicolon(LayoutItem& next) {
    if (!std::exchange(semicolon_, false)) {
      return;
    }
    next.touches = false;
    if (next.line_ends == 0 && !next.is_comment() && !next.is_punctuation("}")) {
      items_.push_back({";", TokenKind::punctuation, Gap::none, Gap::space});
    }
  }

  void choose_gaps(LayoutItem& item, TokenRole role) {
    constexpr std::array touching_symbols{"=", "?", "!", "^", "..."};
    const bool is_symbol = item.kind == TokenKind::symbol;
    if (is_symbol && role.is_sign) {
      item.after = Gap::none;
    } else if ((is_symbol &&
                std::ranges::find(touching_symbols, item.text) == touching_symbols.end()) ||
               item.kind == TokenKind::redirect ||
               (item.kind == TokenKind::keyword && item.text != "not")) {
      item.before = item.after = Gap::space;
    }
    const bool follows_block = !items_.empty() && items_.back().is_punctuation("}");
    if (item.kind == TokenKind::keyword && follows_block && !role.leads) {
      join(item);
    }
    if (role.names_operation) {
      operation_name_ = items_.size();
    }
  }

  static void join(LayoutItem& item) {
    item.line_ends = 0;
    item.continued = false;
  }

  void place_punctuation(LayoutItem& item, TokenRole role) {
    const char mark = item.text.back();
    if (item.text == "[:]" || mark == '.') {
      return;
    }
    if (mark == ',' || mark == ':') {
      item.before = operation_name_ == items_.size() - 1 ? Gap::space : Gap::none;
      item.after = Gap::space;
      if (!items_.back().is_comment()) {
        join(item);
      }
    } else if (mark == '|') {
      place_bar(item);
    } else if (std::string_view("{[(<").contains(mark)) {
      const bool captures =
          !items_.empty() && items_.back().kind == TokenKind::symbol && items_.back().text == "!";
      const bool is_tight = mark != '{' || captures || role.opens_type;
      item.opens = true;
      item.after = is_tight ? Gap::none : Gap::space;
      item.before = is_tight ? Gap::as_written : Gap::space;
      if (role.opens_clause_parameters) {
        item.before = Gap::none;
      }
    } else {
      close_bracket(item, role);
    }
  }

  void place_bar(LayoutItem& item) {
    Bracket& bracket = open_.back();
    item.before = item.after = Gap::space;
    if (bracket.opener == "<") {
      return;
    }
    bracket.in_parameters = !bracket.in_parameters;
    if (!bracket.in_parameters) {
      item.before = Gap::none;
      bracket.first_inside = items_.size() + 1;
      return;
    }
    item.after = Gap::none;
    bracket.is_tight = false;
    if (!items_.back().is_comment()) {
      items_.back().after = Gap::space;
      join(item);
    }
  }

  void close_bracket(LayoutItem& item, TokenRole role) {
    const Bracket bracket = open_.back();
    open_.pop_back();
    item.closes = true;
    item.continued = false;
    item.before = bracket.is_tight ? Gap::none : Gap::space;
    const bool is_empty = bracket.first_inside == items_.size();
    const bool is_broken = !is_empty && (bracket.is_broken || item.line_ends > 0);
    if (role.closes_collection && !is_empty) {
      settle_last_comma(bracket, is_broken);
    }
    if (is_broken && (role.closes_collection || bracket.opener == "{")) {
      item.line_ends = 1;
      if (LayoutItem& first = items_[bracket.first_inside]; !first.is_comment()) {
        first.line_ends = 1;
      }
    } else if (is_empty) {
      item.line_ends = 0;
    }
    if (!item.touches && word_leaves_bracket_open()) {
      item.before = Gap::space;
    }
  }

  /// A bracket that is text, as in `a{`, would pair up with a closer that touched the word.
  bool word_leaves_bracket_open() const {
    for (auto piece = items_.rbegin(); piece != items_.rend(); ++piece) {
      const auto count = [&](std::string_view marks) {
        return std::ranges::count_if(piece->text, [&](char mark) { return marks.contains(mark); });
      };
      if (is_bare(*piece) && count("{[(") > count("}])")) {
        return true;
      }
      if (!piece->touches || piece - items_.rbegin() == most_pieces) {
        break;
      }
    }
    return false;
  }

  /// A collection ends with a comma exactly when it is broken over lines.
  void settle_last_comma(const Bracket& bracket, bool is_broken) {
    std::size_t end = items_.size();
    while (end > bracket.first_inside && items_[end - 1].is_comment()) {
      --end;
    }
    const auto after_last = items_.begin() + static_cast<std::ptrdiff_t>(end);
    const bool has_comma = items_[end - 1].is_punctuation(",");
    if (is_broken && !has_comma && end > bracket.first_inside) {
      items_.insert(after_last, {",", TokenKind::punctuation, Gap::none, Gap::space});
    } else if (!is_broken && has_comma) {
      items_.pop_back();
    }
  }

  void append(LayoutItem item, TokenRole role) {
    if (!open_.empty() && !item.closes) {
      Bracket& bracket = open_.back();
      bracket.is_broken = bracket.is_broken || item.line_ends > 0;
      if (!item.is_comment()) {
        bracket.item_is_next =
            bracket.opener != "{" && (bracket.opener != "[" || item.is_punctuation(","));
      }
    }
    if (item.opens) {
      open_.push_back({.opener = item.text,
                       .first_inside = items_.size() + 1,
                       .is_tight = item.after == Gap::none,
                       .item_is_next = item.text != "{"});
    }
    if (role.opens_handle) {
      item.opens = true;
    }
    if (role.names_handled_effect) {
      const auto with = std::find_if(items_.rbegin(), items_.rend(), [](const LayoutItem& earlier) {
        return earlier.kind == TokenKind::keyword;
      });
      with->closes = true;
    }
    if (!items_.empty() && items_.back().opens && items_.back().kind == TokenKind::keyword) {
      item.leads = true;
    }
    // A space after such a word would make a block, a job or a key of its last character.
    if (item.touches && !items_.empty() && is_bare(items_.back()) &&
        std::string_view("{&:").contains(items_.back().text.back())) {
      item.before = Gap::none;
    }
    in_statement_ = !item.is_punctuation("{") && !item.is_punctuation("|");
    items_.push_back(item);
  }

  const SourceFile& file_;
  std::vector<TokenRole> roles_;
  std::vector<LayoutItem> items_;
  std::vector<Bracket> open_;
  std::uint32_t previous_end_ = 0;
  /// Line ends before a `;` that was dropped.
  std::uint32_t carried_line_ends_ = 0;
  bool semicolon_ = false;
  bool in_statement_ = false;
  /// The latest operation's name, whose `:` has a space on both sides.
  std::optional<std::size_t> operation_name_;
};

} // namespace

std::vector<LayoutItem> lay_out(const Tree& tree) {
  LayoutBuilder builder(tree);
  for (const Token token : tokens_with_whole_strings(tree)) {
    builder.add(token);
  }
  return builder.finish();
}

} // namespace leat::syntax
