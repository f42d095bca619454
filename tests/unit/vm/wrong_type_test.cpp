// The random programs of tests/system rely on this: where assertions are on, an instruction that
// meets a value of another type than the checker promised ends the process.
#include "unit/check/checking.hpp"
#include "vm/code.hpp"
#include "vm/host.hpp"
#include "vm/machine.hpp"

#include <gtest/gtest.h>

#include <array>
#include <stdexcept>

namespace leat::vm {
namespace {

/// Enough for code that only computes.
class IdleHost final : public Host {
public:
  IdleHost() : Host(never) {}

  Value primitive(program::Primitive, Call&) override { throw std::logic_error("a primitive"); }

  Value pipeline(const program::PipelinePlan&, Call&) override {
    throw std::logic_error("a pipeline");
  }

  void attend() override {}

  Checkpoint checkpoint() override { return {}; }

  void rewind(Checkpoint) override {}

  void remember(Failure) override {}

  std::shared_ptr<const Context> save_context() override { return nullptr; }

  Value run_in_context(const Context&, const std::function<Value()>& clause) override {
    return clause();
  }

private:
  static constexpr std::atomic<int> never = 0;
};

Value run_text(const std::string& text, const check::Environment& environment,
               std::span<Value> inputs) {
  check::Request request = check::testing::request_for(text);
  request.kind = check::UnitKind::command;
  request.environment = &environment;
  const check::Result result = check::testing::check_afresh(request);
  if (!result.unit) {
    throw std::logic_error(check::testing::rendered(result));
  }
  IdleHost host;
  return Machine(host).run(compile(result.unit, library::builtins(), true), inputs);
}

struct Misuse {
  /// `x` has the type of the first, and is given the second.
  std::string promised;
  std::string given;
  std::string use;
};

void run_use(const Misuse& misuse, const std::string& value) {
  const check::Result promise =
      check::testing::check_afresh(check::testing::request_for("let x = " + misuse.promised));
  std::array inputs{run_text(value, {}, {})};
  run_text(misuse.use, {.bindings = {{"x", promise.names.at(0).type}}}, inputs);
}

TEST(WrongTypeDeathTest, EachKindOfInstructionNotices) {
#ifdef NDEBUG
  GTEST_SKIP() << "assertions are off";
#endif
  const std::vector<Misuse> misuses{
      {"1", "1.5", "$[x + 1]"},
      {"1", "'a'", "$[x * x]"},
      {"1", "true", "$[x < 2]"},
      {"1", "1.5", "for !{range 0 $x} { |_| () }"},
      {"1", "'a'", "let xs = [1, 2]; $xs[$x]"},
      {"1.5", "2", "$[x * 2.0]"},
      {"1.5", "2", "$[x < x]"},
      {"true", "1", "if $x { 1 } else { 2 }"},
      {"'a'", "1", "upper $x"},
      {"'a'", "[1]", "\"<$x>\""},
      {"[1]", "'a'", "$x[0]"},
      {"[1]", "1", "[...$x, 2]"},
      {"[1]", "[a: 1]", "map { |n| $n } $x"},
      {"[a: 1]", "[1]", "$x[a]"},
      {"[a: 1]", "[1]", "[...$x, a: 2]"},
      {"`a 1", "1", "case $x [`a: { |n| $n }]"},
      {"{ |n| $n }", "1", "x 1"},
  };
  for (const Misuse& misuse : misuses) {
    SCOPED_TRACE(misuse.use);
    run_use(misuse, misuse.promised);
    EXPECT_DEATH(run_use(misuse, misuse.given), "Assertion|Sanitizer|runtime error");
  }
}

} // namespace
} // namespace leat::vm
