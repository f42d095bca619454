// The perimeter: only a door lets in a value whose shape the program did not decide.
#include "check/builtin_type.hpp"
#include "types/graph.hpp"
#include "unit/check/checking.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>

namespace leat::check::testing {
namespace {

using types::Form;
using types::Type;

/// The variables that a builtin takes values of, and those that it gives values of.
struct Traffic {
  std::set<Type> taken;
  std::set<Type> given;
};

void trace(types::Store& store, Type type, bool is_given, Traffic& traffic) {
  const types::Cell cell = store[type];
  if (cell.form == Form::variable) {
    (is_given ? traffic.given : traffic.taken).insert(store.find(type));
    return;
  }
  if (cell.form == Form::function) {
    trace(store, cell.parts[0], !is_given, traffic);
  } else if (cell.form == Form::field) {
    trace(store, cell.parts[1], is_given, traffic);
  }
  if (types::part_count(cell.form) > 0) {
    trace(store, store.inner(type), is_given, traffic);
  }
}

/// Whether a builtin of this type hands over values of a type that nothing it is given decides.
bool invents_a_type(std::string_view signature) {
  types::Store store;
  const BuiltinType type = read_builtin_type(store, signature, 1);
  Traffic traffic;
  for (const BuiltinParameter& parameter : type.parameters) {
    trace(store, parameter.type, false, traffic);
  }
  trace(store, type.result, true, traffic);
  return std::ranges::any_of(traffic.given, [&](Type variable) {
    return !traffic.taken.contains(variable) && variable != type.door;
  });
}

TEST(Perimeter, TheTestSeesAnUnmarkedDoor) {
  EXPECT_TRUE(invents_a_type("String -> [a]"));
  EXPECT_TRUE(invents_a_type("{a -> Unit} -> F[bytes,none] Unit"));
  EXPECT_FALSE(invents_a_type("{?a -> Unit} -> F[bytes,none] Unit"));
  EXPECT_FALSE(invents_a_type("{a -> b} -> [a] -> [b]"));
}

TEST(Perimeter, OnlyWhatNeverReturnsInventsATypeWithoutASite) {
  std::set<std::string_view> inventors;
  std::set<std::string_view> doors;
  for (std::size_t id = 0; id < library::builtins().size(); ++id) {
    const program::BuiltinSignature& entry = library::builtins().signature(program::BuiltinId(id));
    if (invents_a_type(entry.type)) {
      inventors.insert(entry.name);
    }
    if (entry.is_door()) {
      doors.insert(entry.name);
    }
  }
  EXPECT_EQ(inventors, (std::set<std::string_view>{"die", "exec", "exit", "fail", "quit"}));
  EXPECT_EQ(doors, (std::set<std::string_view>{
                       "_ed-state", "admit", "agents", "each-jsonl", "fold-jsonl", "from-json",
                       "from-json-at", "from-jsonl", "from-toml", "from-yaml", "from-yaml-all",
                       "pins", "transcript", "use", "worker"}));
}

TEST(Perimeter, NoBindingGeneralisesWhatADoorDecides) {
  for (std::size_t id = 0; id < library::builtins().size(); ++id) {
    const program::BuiltinSignature& entry = library::builtins().signature(program::BuiltinId(id));
    if (!entry.is_door()) {
      continue;
    }
    SCOPED_TRACE(entry.name);
    const Result result = check_afresh(request_for("let door = $" + std::string(entry.name)));
    ASSERT_NE(result.unit, nullptr) << rendered(result);
    EXPECT_EQ(result.unit->program.sites.size(), 1);
    EXPECT_TRUE(std::ranges::any_of(result.names.at(0).type.nodes, &types::SchemeNode::weak));
  }
}

} // namespace
} // namespace leat::check::testing
