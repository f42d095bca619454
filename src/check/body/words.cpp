// Words made of pieces, and the expansion of a program's arguments.
#include "check/body/advice.hpp"
#include "check/body/infer.hpp"
#include "check/error_codes.hpp"
#include "check/wording.hpp"
#include "types/unify.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

namespace leat::check {
namespace {

using syntax::Kind;

constexpr std::size_t most_expanded_words = 10'000;

std::string_view splice_hint(Form form) {
  switch (form) {
  case Form::list:
    return "join it first, !{intercalate ', ' $xs}, or write it as JSON with !{str $xs}";
  case Form::record:
    return record_splice_hint;
  case Form::capability:
    return "an operation is called as `h.op x`, and passed on as $[h.op]";
  default:
    return "";
  }
}

NodeId infer_piece(Body& body, SyntaxId piece) {
  if (body.kind(piece) == Kind::home) {
    return body.code.primitive(program::Primitive::home, piece);
  }
  const Typed value = infer_value(body, piece);
  body.expect(value.type, types::scalar_kind, piece,
              {.phrase = "a splice", .hint = splice_hint(body.store.form(value.type))});
  return value.node;
}

/// Outside a program's arguments, braces are text and a star is a mistake.
void join_pieces(Body& body, SyntaxId word, SyntaxId whole, std::vector<NodeId>& parts) {
  for (const SyntaxId piece : body.children(word)) {
    if (body.kind(piece) == Kind::alternatives) {
      std::string_view separator = "{";
      for (const SyntaxId choice : body.children(piece)) {
        parts.push_back(body.code.text(piece, std::exchange(separator, ",")));
        join_pieces(body, choice, whole, parts);
      }
      parts.push_back(body.code.text(piece, "}"));
    } else if (body.kind(piece) == Kind::wildcard) {
      body.report(errors::bare_star, whole,
                  fmt::format("the `*` in {} would not expand here", body.quoted(whole)),
                  "expands only in a program's or `echo`'s argument",
                  fmt::format("write !{{glob '{0}'}} for the list of paths, or '{0}' for the text",
                              body.spelling(whole)));
      return;
    } else {
      parts.push_back(infer_piece(body, piece));
    }
  }
}

/// Expands one word of a program's arguments. Each splice is evaluated once, however many of the
/// resulting words hold it.
class WordExpansion {
public:
  WordExpansion(Body& body, SyntaxId word) : body_(body), word_(word) {}

  NodeId expand() {
    if (count(word_) > most_expanded_words) {
      body_.report(errors::too_many_words, word_, "these braces give more than 10,000 words",
                   "too many combinations",
                   "build the list with `flat-map`, and spread it: ...$xs");
      return body_.code.unit(word_);
    }
    std::vector<NodeId> words;
    for (const Pieces& pieces : combinations(word_)) {
      words.push_back(emit(pieces));
    }
    const NodeId list = body_.code.add(Op::words, word_, words);
    return body_.code.add(Op::spread, word_, {body_.code.sequence(word_, statements_, list)});
  }

private:
  using Pieces = std::vector<SyntaxId>;

  std::size_t count(SyntaxId word) const {
    std::size_t product = 1;
    for (const SyntaxId piece : body_.children(word)) {
      if (body_.kind(piece) == Kind::alternatives) {
        std::size_t sum = 0;
        for (const SyntaxId choice : body_.children(piece)) {
          sum += count(choice);
        }
        product = std::min(product * sum, most_expanded_words + 1);
      }
    }
    return product;
  }

  std::vector<Pieces> combinations(SyntaxId word) {
    std::vector<Pieces> words(1);
    for (const SyntaxId piece : body_.children(word)) {
      if (body_.kind(piece) == Kind::alternatives) {
        words = followed_by_each(words, piece);
        continue;
      }
      if (body_.kind(piece) != Kind::text && body_.kind(piece) != Kind::wildcard) {
        held_[piece.index] = body_.code.hold(piece, infer_piece(body_, piece), statements_);
      }
      for (Pieces& pieces : words) {
        pieces.push_back(piece);
      }
    }
    return words;
  }

  std::vector<Pieces> followed_by_each(const std::vector<Pieces>& starts, SyntaxId alternatives) {
    std::vector<Pieces> endings;
    for (const SyntaxId choice : body_.children(alternatives)) {
      std::ranges::move(combinations(choice), std::back_inserter(endings));
    }
    std::vector<Pieces> words;
    for (const Pieces& start : starts) {
      for (const Pieces& ending : endings) {
        words.push_back(start);
        words.back().insert(words.back().end(), ending.begin(), ending.end());
      }
    }
    return words;
  }

  NodeId emit(const Pieces& pieces) {
    Emitter& code = body_.code;
    std::vector<NodeId> pattern;
    std::vector<NodeId> literal;
    for (const SyntaxId piece : pieces) {
      if (body_.kind(piece) == Kind::wildcard) {
        pattern.push_back(code.add(Op::concatenate, word_, std::exchange(literal, {})));
        pattern.push_back(code.text(piece, body_.text(piece)));
      } else if (body_.kind(piece) == Kind::text) {
        literal.push_back(code.text(piece, body_.text(piece)));
      } else {
        literal.push_back(code.read(piece, held_[piece.index]));
      }
    }
    pattern.push_back(code.add(Op::concatenate, word_, literal));
    if (pattern.size() == 1) {
      return pattern.front();
    }
    return code.add(Op::spread, word_,
                    {code.primitive(program::Primitive::expand_glob, word_, pattern)});
  }

  Body& body_;
  SyntaxId word_;
  std::vector<NodeId> statements_;
  std::unordered_map<std::uint32_t, BindingId> held_;
};

bool expands(const Body& body, const Argument& word) {
  const auto is_special = [&](SyntaxId piece) {
    return body.kind(piece) == Kind::wildcard || body.kind(piece) == Kind::alternatives;
  };
  return !word.value && body.kind(word.syntax) == Kind::word &&
         std::ranges::any_of(body.children(word.syntax), is_special);
}

std::string word_hint(Body& body, SyntaxId head, SyntaxId word, Type type) {
  const Form form = body.store.form(type);
  if (form == Form::function || form == Form::thunk || form == Form::handle) {
    if (std::string hint = library_advice(body, head); !hint.empty()) {
      return hint;
    }
  }
  switch (form) {
  case Form::list:
    if (body.kind(word) == Kind::list && body.children(word).size() == 1) {
      return fmt::format("brackets make a list; to pass them as text, quote them: '{}'",
                         body.spelling(word));
    }
    return fmt::format("spread it into one argument for each element: ...{}", body.spelling(word));
  case Form::record:
  case Form::variant:
    return fmt::format("pass one part of it, or its JSON: !{{to-json {}}}", body.spelling(word));
  case Form::thunk:
    return body.kind(word) == Kind::block
               ? "to pass its output, write !{ … }; to pass the braces themselves, quote them"
               : "";
  default:
    return "";
  }
}

} // namespace

Typed infer_joined(Body& body, SyntaxId node) {
  std::vector<NodeId> parts;
  const std::size_t problems_before = body.problems.size();
  join_pieces(body, node, node, parts);
  if (body.problems.size() > problems_before) {
    return body.poison(node);
  }
  return {body.code.add(Op::concatenate, node, parts), body.type(Form::string, node)};
}

NodeId infer_scalar_text(Body& body, SyntaxId node, const Need& need) {
  const Typed value = infer_value(body, node);
  if (body.store.form(value.type) == Form::string) {
    return value.node;
  }
  body.expect(value.type, types::scalar_kind, node, need);
  return body.code.add(Op::concatenate, node, {value.node});
}

void infer_words(Body& body, std::span<const Argument> words, types::Kind kind, SyntaxId head,
                 std::vector<NodeId>& operands) {
  for (const Argument& word : words) {
    if (expands(body, word)) {
      operands.push_back(WordExpansion(body, word.syntax).expand());
    } else if (!word.value && body.kind(word.syntax) == Kind::spread) {
      const SyntaxId list = body.child(word.syntax, 0);
      const Typed value = infer_value(body, list);
      const Type wanted = body.demand(Form::list, word.syntax, {body.fresh(kind, word.syntax)});
      body.expect(value.type, wanted, list, {.word = "..."});
      operands.push_back(body.code.add(Op::spread, word.syntax, {value.node}));
    } else {
      const Typed value = infer_argument(body, word, {});
      if (body.store.form(value.type) != Form::string) {
        const std::string hint = kind.deep ? "" : word_hint(body, head, word.syntax, value.type);
        body.expect(value.type, kind, word.syntax, {.by = head, .hint = hint});
      }
      operands.push_back(value.node);
    }
  }
}

} // namespace leat::check
