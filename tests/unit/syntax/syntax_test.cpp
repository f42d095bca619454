#include "syntax/formatter.hpp"
#include "syntax/parser.hpp"
#include "syntax/tokens.hpp"
#include "unit/syntax/program_generator.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <random>
#include <string>
#include <utility>

namespace leat::syntax {
namespace {

constexpr std::uint32_t generated_programs = 300;

SourcePtr source_of(std::string text) {
  return std::make_shared<SourceFile>("test.leat", std::move(text));
}

std::string repeated(std::string_view text, std::size_t count) {
  std::string result;
  for (; count > 0; --count) {
    result += text;
  }
  return result;
}

std::string first_error(const Tree& tree) {
  return tree.diagnostics.empty() ? "" : render(tree.diagnostics.front(), false);
}

TEST(Formatter, KeepsTheTreeAndCommentsAndIsIdempotent) {
  for (std::uint32_t seed = 0; seed < generated_programs; ++seed) {
    ProgramGenerator generator(seed, seed, true);
    std::string text = generator.statement() + "\n";
    text += generator.statement();
    SCOPED_TRACE(text);
    const Tree before = parse(source_of(text));
    ASSERT_EQ(first_error(before), "");
    const auto formatted = format(before.file);
    ASSERT_TRUE(formatted);
    const Tree after = parse(source_of(*formatted));
    ASSERT_TRUE(same_tree(before, after));
    ASSERT_EQ(before.comments.size(), after.comments.size());
    ASSERT_EQ(format(after.file).value_or("refused"), *formatted);
  }
}

TEST(Formatter, GivesOneStyleWhateverTheSpacing) {
  for (std::uint32_t seed = 0; seed < generated_programs; ++seed) {
    const auto one = format(source_of(ProgramGenerator(seed, 1, false).statement()));
    const auto other = format(source_of(ProgramGenerator(seed, 2, false).statement()));
    ASSERT_TRUE(one && other) << seed;
    ASSERT_EQ(*one, *other);
  }
}

TEST(Formatter, TellsDifferentTreesApart) {
  EXPECT_FALSE(same_tree(parse(source_of("echo a b")), parse(source_of("echo 'a b'"))));
  EXPECT_FALSE(same_tree(parse(source_of("$[(a + b) * c]")), parse(source_of("$[a + b * c]"))));
}

TEST(Parser, HalfTypedStatementLeavesItsNeighboursWhole) {
  for (std::uint32_t seed = 0; seed < generated_programs; ++seed) {
    const std::string whole = ProgramGenerator(seed, seed, false).statement();
    const std::string half = whole.substr(0, 1 + (seed * 7919 % whole.size()));
    const Tree tree = parse(source_of("let before = 1\n" + half + "\nlet after = [1, 2]\n"));
    SCOPED_TRACE(half);
    ASSERT_LE(tree.diagnostics.size(), 1U);
    ASSERT_EQ(tree.top_statements.size(), 3U);
    ASSERT_FALSE(tree.top_statements.front().damaged);
    ASSERT_FALSE(tree.top_statements.back().damaged);
  }
}

TEST(Parser, AnEarlierTreeChangesNothingButTheTime) {
  constexpr std::array pieces{"",          "\n",           "x",     "'",    "{ ", "}",
                              "\n| cat\n", "\nelse { }\n", "# c\n", "\nA\n"};
  std::mt19937 random(8);
  ProgramGenerator generator(8, 8, true);
  for (std::uint32_t round = 0; round < generated_programs / 10; ++round) {
    std::string text = "cat << A\n";
    for (int count = 0; count < 5; ++count) {
      text += generator.statement() + "\n";
    }
    const Tree earlier = parse(source_of(text));
    for (const char* piece : pieces) {
      const std::size_t anywhere = random() % text.size();
      const std::size_t place = random() % 2 == 0 ? anywhere : text.find('\n', anywhere);
      const SourcePtr edited = source_of(std::string(text).replace(place, random() % 3, piece));
      const Tree fresh = parse(edited);
      const Tree reused = parse(edited, {.earlier = &earlier});
      SCOPED_TRACE(edited->text());
      ASSERT_TRUE(same_tree(fresh, reused));
      ASSERT_TRUE(std::ranges::equal(fresh.nodes, reused.nodes, {}, &Node::span, &Node::span));
      ASSERT_TRUE(std::ranges::equal(fresh.nodes, reused.nodes, {}, &Node::first_child,
                                     &Node::first_child));
      ASSERT_EQ(fresh.comments, reused.comments);
      ASSERT_EQ(fresh.diagnostics.size(), reused.diagnostics.size());
    }
  }
}

TEST(Parser, TokensAreOrderedOnAnyText) {
  for (std::uint32_t seed = 0; seed < generated_programs; ++seed) {
    std::string text = ProgramGenerator(seed, seed, true).statement();
    text.erase(seed * 7919 % text.size(), seed % 4);
    std::uint32_t end = 0;
    for (const Token token : tokenize(source_of(text))) {
      ASSERT_TRUE(end <= token.span.begin && token.span.begin < token.span.end) << text;
      end = token.span.end;
    }
    ASSERT_LE(end, text.size());
  }
}

TEST(Parser, KnowsWhenMoreLinesCouldFinishTheText) {
  for (const char* text :
       {"if $a {\n", "[1,\n", "echo 'a\n", "echo \"a !{\n", "ls |\n", "a &&", "a ?\n", "let x =\n",
        "ls \\\n", "$[1 +\n", "handle { a }\n", "for $1 { |x|\n"}) {
    EXPECT_TRUE(parse(source_of(text)).incomplete) << text;
  }
  for (const char* text :
       {"", "if $a { }\n", "echo $1\n", "ls }\n", "ls # {\n", "let x\n", "ls >\n"}) {
    EXPECT_FALSE(parse(source_of(text)).incomplete) << text;
  }
}

TEST(Parser, TakesATrailingAmpersandOnlyAtThePrompt) {
  const Tree tree = parse(source_of("sleep 1 | cat & ls"), {.background_jobs = true});
  ASSERT_EQ(tree.top_statements.size(), 2U);
  EXPECT_EQ(tree[tree.top_statements.front().root].kind, Kind::background);
}

TEST(Parser, StopsAfterAHundredErrors) {
  EXPECT_EQ(parse(source_of(repeated("echo $1\n", 100))).diagnostics.size(), 100U);
  EXPECT_EQ(parse(source_of(repeated("echo $1\n", 5000))).diagnostics.size(), 101U);
}

TEST(Parser, DocumentationIsTheMarkedLinesDirectlyAbove) {
  const Tree tree = parse(source_of("## apart\n\n## One.\n##  Two.\nlet a = 1 ## no\nlet b = 2"));
  EXPECT_EQ(documentation(tree, tree.top_statements[0].root), "One.\n Two.");
  EXPECT_EQ(documentation(tree, tree.top_statements[1].root), "");
}

} // namespace
} // namespace leat::syntax
