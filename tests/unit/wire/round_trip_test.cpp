#include "check/checker.hpp"
#include "library/library.hpp"
#include "value/compare.hpp"
#include "value/list.hpp"
#include "value/number.hpp"
#include "value/record.hpp"
#include "value/text.hpp"
#include "vm/closure.hpp"
#include "vm/code.hpp"
#include "wire/frame.hpp"
#include "wire/message.hpp"
#include "wire/packer.hpp"
#include "wire/unpacker.hpp"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <bit>
#include <cmath>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace leat::wire {
namespace {

std::string any_bytes() {
  return *rc::gen::container<std::string>(rc::gen::arbitrary<char>());
}

Value any_scalar() {
  const auto bits = *rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<std::int64_t>());
  const auto number = std::bit_cast<double>(bits);
  switch (*rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0, 9))) {
  case 0:
    return Value::boolean(bits % 2 == 0);
  case 1:
    return Value::integer(bits);
  case 2:
    return Value::floating(std::isfinite(number) ? number : -0.0);
  case 3:
    return spelled_float(1.5, bits % 2 == 0 ? "1.500" : "15e-1");
  case 4:
    return wide_integer(std::to_string(bits | 1) + "00000000000000000000");
  case 5:
    return Value::string(any_bytes());
  case 6:
    return verbatim_string(any_bytes());
  case 7:
    return Value::bytes(any_bytes());
  default:
    return {};
  }
}

/// Each container is made of earlier values, so that many are shared.
Value any_value() {
  std::vector<Value> made{any_scalar()};
  const auto earlier = [&] { return *rc::gen::elementOf(made); };
  for (int step = *rc::gen::inRange(0, 12); step > 0; --step) {
    Value record = Value::empty_record();
    set_field(record, any_bytes(), earlier());
    set_field(record, any_bytes(), any_scalar());
    const Value list = make_list({earlier(), earlier(), any_scalar()});
    made.insert(made.end(), {record, slice_list(list, 1, 3), Value::variant(any_bytes(), list)});
  }
  return made.back();
}

/// Stricter than `equal`: kinds, key order, spellings and bits all count.
bool is_identical(const Value& left, const Value& right) {
  if (left.kind() != right.kind()) {
    return false;
  }
  switch (left.kind()) {
  case ValueKind::list:
    return std::ranges::equal(left.items(), right.items(), is_identical);
  case ValueKind::record:
    return std::ranges::equal(left.keys(), right.keys(), equal) &&
           std::ranges::equal(left.values(), right.values(), is_identical);
  case ValueKind::variant:
    return equal(left.variant_tag(), right.variant_tag()) &&
           is_identical(left.payload(), right.payload());
  case ValueKind::floating:
    return left.word() == right.word() && scalar_text(left) == scalar_text(right);
  case ValueKind::string:
    return equal(left, right) && is_verbatim(left) == is_verbatim(right);
  default:
    return equal(left, right);
  }
}

std::string encoded(const Value& value) {
  Packer packer;
  Slot slot = packer.pack(value);
  return encode(RunBlock{packer.finish(), std::move(slot)});
}

Value decoded(std::string_view body) {
  Message message = decode(body);
  auto& request = std::get<RunBlock>(message);
  return Unpacker(std::move(request.store), library::builtins()).unpack(request.block);
}

check::Result checked(const std::string& text) {
  check::Result result = check::Checker(library::builtins())
                             .check({.file = {std::make_shared<const SourceFile>("t.leat", text)},
                                     .describe_names = true});
  EXPECT_TRUE(result.unit) << render(result.diagnostics.front(), false);
  return result;
}

constexpr const char* varied_script = R"(
effect Ask { ctl value : Unit -> Int }
let whole = { |path|
  let rows = cat $path | from-json
  let even = { |n| if $[n == 0] { true } else { odd $[n - 1] } }
  let odd = { |n| if $[n == length(rows)] { false } else { even $[n - 1] } }
  let [first, ...rest] = $rows | map { |row| $row[size][0] ?? 2.5 }
  case $rows[0][name]? [`some: { |name| echo "$name $first" > out }, `none: { ls *.c ? () }]
  echo !{even 3} !{updated $rows[0][name] x}
  handle a.value() with (Ask init 1) as a { value() => resume param with 2 }
}
)";

/// The closure of the script's function `whole`.
Value closure_of(const check::Result& script) {
  const Value entry = vm::compile(script.unit, library::builtins());
  const program::Program& program = script.unit->program;
  for (std::size_t index = 0; index < program.functions.size(); ++index) {
    const program::BindingId self = program.functions.items[index].self;
    const program::SourceIndex& places = script.unit->index;
    if (self && places.files.items[0].source->text(places.bindings[self].span) == "whole") {
      return vm::closure_parts(entry).code.close(program::FunctionId(index), {});
    }
  }
  return {};
}

TEST(Wire, DataComesBackIdentical) {
  EXPECT_TRUE(rc::check([] {
    const Value value = any_value();
    RC_ASSERT(is_identical(value, decoded(encoded(value))));
  }));
}

TEST(Wire, SharingDoesNotUnfold) {
  Value doubled = Value::integer(1);
  for (int level = 0; level < 200; ++level) {
    doubled = make_list({doubled, doubled});
  }
  const Value back = decoded(encoded(doubled));
  EXPECT_EQ(back.items()[0].identity(), back.items()[1].identity());
}

TEST(Wire, FramesSurviveAnyCutting) {
  EXPECT_TRUE(rc::check([](const std::vector<std::string>& payloads) {
    std::string stream;
    for (const std::string& payload : payloads) {
      append_frame(stream, encode(Input{payload}));
    }
    FrameSplitter splitter;
    std::vector<std::string> received;
    for (std::size_t at = 0, size = 0; at < stream.size(); at += size) {
      size = *rc::gen::inRange<std::size_t>(1, 200);
      splitter.feed(std::string_view(stream).substr(at, size));
      while (const auto body = splitter.next()) {
        received.push_back(std::get<Input>(decode(*body)).bytes);
      }
    }
    splitter.expect_boundary();
    RC_ASSERT(received == payloads);
  }));
}

TEST(Wire, CodeAndSchemesComeBackEqual) {
  const check::Result script = checked(varied_script);
  const Value closure = closure_of(script);
  CodeExtract extract(*script.unit);
  extract.include(vm::closure_parts(closure).function);
  const Value back = decoded(encoded(closure));
  EXPECT_TRUE(vm::closure_parts(back).code.unit()->program == extract.unit().program);
  EXPECT_FALSE(extract.unit().program.sites.items.empty());

  const types::Scheme& type = script.names.front().type;
  const Message attach = decode(encode(Attach{{.bindings = {{"whole", type, {}}}}}));
  EXPECT_TRUE(std::get<Attach>(attach).seed.bindings.front().type == type);
}

TEST(Wire, DamagedCodeIsRefusedOrCompiles) {
  const std::string body = encoded(closure_of(checked(varied_script)));
  int refused = 0;
  EXPECT_TRUE(rc::check([&] {
    std::string damaged = body;
    const auto from =
        *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<std::size_t>(0, body.size()));
    const std::size_t digit = damaged.find_first_of("0123456789", from);
    RC_PRE(digit != std::string::npos);
    damaged[digit] = *rc::gen::elementOf(std::string("0123456789"));
    try {
      RC_ASSERT(decoded(damaged).is(ValueKind::closure));
    } catch (const Malformed&) {
      ++refused;
    }
  }));
  EXPECT_GT(refused, 10);
}

} // namespace
} // namespace leat::wire
