// The checked-program boundary: order of queries, cached recipes, and what an edit reruns.
#include "unit/check/checking.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <array>
#include <random>

namespace leat::check::testing {
namespace {

const Modules library_module{{"lib.leat", R"(
let settings = from-json < settings.json
let twice = { |f x| f !{f $x} }
)"}};

/// Statements that lean on one another through schemes, weak variables, effects and a module.
constexpr std::array statements{
    "effect Log { info : String -> Unit }",
    "let lib = use 'lib.leat'",
    "let doc = from-json < doc.json",
    "let items = $doc[items]",
    "let size = { |item| $[$item[size] * 2] }",
    "let even = { |n| if $[n == 0] { true } else { odd $[n - 1] } }",
    "let odd = { |n| if $[n == 0] { false } else { even $[n - 1] } }",
    "let total = $items | map $size | sum",
    "echo $[$doc[rate] * 1.5] $[$doc[rate] + 1] !{even $total}",
    "let report = { |log| for $items { |item| log.info $item[name] } }",
    "handle { report $log } with Log as log { info(text) => { echo $text } }",
    "echo !{lib.twice { |n| $[n + 1] } $lib[settings][start]}",
    "ls | from-lines | filter { |name| $[name != $doc[skip]] } | to-json > out.json",
};

std::string joined(const std::vector<std::string>& lines) {
  std::string text;
  for (const std::string& line : lines) {
    text += line + "\n";
  }
  return text;
}

std::string whole_script() {
  return joined({statements.begin(), statements.end()});
}

void expect_same(const Result& one, const Result& other) {
  ASSERT_EQ(rendered(one), rendered(other));
  ASSERT_EQ(one.unit != nullptr, other.unit != nullptr);
  if (one.unit) {
    EXPECT_TRUE(one.unit->program == other.unit->program);
    EXPECT_TRUE(one.unit->index.nodes == other.unit->index.nodes);
    EXPECT_TRUE(one.unit->index.bindings == other.unit->index.bindings);
    EXPECT_TRUE(one.unit->index.uses == other.unit->index.uses);
  }
}

/// Removes, repeats, swaps, indents or damages a line.
void edit(std::vector<std::string>& lines, std::minstd_rand& random) {
  const auto pick = [&](std::size_t count) { return random() % count; };
  const std::size_t at = pick(lines.size());
  switch (pick(6)) {
  case 0:
    lines[at] = "";
    break;
  case 1:
    lines.insert(lines.begin() + static_cast<std::ptrdiff_t>(at),
                 statements.at(pick(statements.size())));
    break;
  case 2:
    std::swap(lines[at], lines[pick(lines.size())]);
    break;
  case 3:
    lines[at] = "\n  " + lines[at];
    break;
  case 4:
    lines[at].resize(pick(lines[at].size() + 1));
    break;
  default:
    lines.emplace_back(fmt::format("echo !{{upper $doc[{}]}}", pick(2) == 0 ? "rate" : "title"));
  }
}

TEST(Boundary, AnyOrderOfQueriesGivesTheSameProgram) {
  Request request = request_for(whole_script(), library_module);
  const Result in_order = check_afresh(request);
  ASSERT_NE(in_order.unit, nullptr) << rendered(in_order);
  for (request.shuffle_seed = 1; request.shuffle_seed <= 20; ++request.shuffle_seed) {
    expect_same(in_order, check_afresh(request));
  }
}

TEST(Boundary, ARecheckEqualsAFreshCheck) {
  Checker checker(library::builtins());
  int accepted = 0;
  int refused = 0;
  for (std::uint32_t seed = 1; seed <= 30; ++seed) {
    std::minstd_rand random(seed * 7919);
    std::vector<std::string> lines(statements.begin(), statements.end());
    for (int step = 0; step < 3; ++step) {
      edit(lines, random);
      SCOPED_TRACE(joined(lines));
      Request request = request_for(joined(lines), library_module);
      const Result cached = checker.check(request);
      request.shuffle_seed = seed;
      expect_same(cached, check_afresh(request));
      ++(cached.unit ? accepted : refused);
    }
  }
  EXPECT_GT(accepted, 10);
  EXPECT_GT(refused, 10);
}

std::uint32_t queries_after(std::string_view before, std::string_view after) {
  Checker checker(library::builtins());
  std::string text = whole_script();
  checker.check(request_for(text, library_module));
  text.replace(text.find(before), before.size(), after);
  const Result result = checker.check(request_for(text, library_module));
  EXPECT_NE(result.unit, nullptr) << rendered(result);
  return result.bodies_checked;
}

TEST(Boundary, AnEditThatKeepsASchemeRerunsOneQuery) {
  EXPECT_EQ(queries_after("$item[size] * 2", "($item[size] + 7) * 3"), 1);
  EXPECT_EQ(queries_after("{ true }", "{ $[1 < 2] }"), 1);
}

TEST(Boundary, AnEditThatChangesASchemeRerunsItsUsersToo) {
  EXPECT_EQ(queries_after("$item[size] * 2", "$item[bytes] * 2"), 2);
}

TEST(Boundary, MovingTextRerunsNothing) {
  EXPECT_EQ(queries_after("let doc", "# a comment\n\n   let doc"), 0);
}

TEST(Boundary, TheProgramHoldsNoPositionOrName) {
  const Result one = check_afresh(request_for("let double = { |n| $[n * 2] }\necho !{double 4}"));
  const Result other =
      check_afresh(request_for("\n\nlet twice = { |count|\n  $[count * 2]\n}; echo  !{ twice 4 }"));
  ASSERT_TRUE(one.unit && other.unit);
  EXPECT_TRUE(one.unit->program == other.unit->program);
  EXPECT_FALSE(one.unit->index.nodes == other.unit->index.nodes);
}

TEST(Boundary, ARejectedBodyHidesNeitherItsSiblingsErrorsNorTheirTypes) {
  const Result result = check_afresh(request_for(R"(let broken = { |x| $[x + ] }
let wrong = $[1 + 'two']
let fine = { |text| upper $text }
echo !{broken $wrong} !{fine 3}
)"));
  EXPECT_EQ(result.unit, nullptr);
  std::vector<std::uint32_t> lines;
  for (const Diagnostic& diagnostic : result.diagnostics) {
    lines.push_back(diagnostic.labels.at(0).location.line());
  }
  EXPECT_EQ(lines, (std::vector<std::uint32_t>{1, 2, 4}));
  ASSERT_EQ(result.names.size(), 1);
  EXPECT_EQ(types::print(result.names[0].type), "{String -> String}");
}

} // namespace
} // namespace leat::check::testing
