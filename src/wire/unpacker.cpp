#include "wire/unpacker.hpp"

#include "value/list.hpp"
#include "value/number.hpp"
#include "value/text.hpp"
#include "vm/closure.hpp"
#include "vm/code.hpp"
#include "wire/validation.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <memory>
#include <utility>

namespace leat::wire {
namespace {

double checked_finite(double number) {
  require(std::isfinite(number), "a Float that is not finite");
  return number;
}

/// Encoders write a spelling as it is, so it must be a number's and nothing more.
std::string_view checked_spelling(std::string_view spelling) {
  const auto is_allowed = [](unsigned char character) {
    return std::isalnum(character) != 0 ||
           std::string_view("+-._").contains(static_cast<char>(character));
  };
  require(!spelling.empty() && std::ranges::all_of(spelling, is_allowed),
          "a number whose spelling is no number");
  return spelling;
}

Value build_leaf(const SpelledInt& spelled) {
  return spelled_integer(spelled.number, checked_spelling(spelled.spelling));
}

Value build_leaf(const SpelledFloat& spelled) {
  return spelled_float(spelled.number, checked_spelling(spelled.spelling));
}

Value build_leaf(const WideInt& wide) {
  const char* end = wide.spelling.data() + wide.spelling.size();
  std::int64_t narrow = 0;
  const auto [stop, error] = std::from_chars(wide.spelling.data(), end, narrow);
  require(stop == end && error == std::errc::result_out_of_range, "a wide integer that is none");
  return wide_integer(wide.spelling);
}

Value build_leaf(const Text& text) {
  return text.verbatim ? verbatim_string(text.text) : Value::string(text.text);
}

Value build_leaf(const Bytes& bytes) {
  return Value::bytes(bytes.content);
}

template <typename Stored>
concept StoredLeaf = requires(const Stored& stored) { build_leaf(stored); };

/// The objects that must be built before this one.
struct PartCollector {
  std::vector<ObjectId>& parts;

  void add(const Slot& slot) const {
    if (const auto* at = std::get_if<At>(&slot)) {
      parts.push_back(at->object);
    }
  }

  void add_all(const std::vector<Slot>& slots) const {
    for (const Slot& slot : slots) {
      add(slot);
    }
  }

  void operator()(const StoredLeaf auto& /*leaf*/) const {}

  void operator()(const List& list) const { add_all(list.items); }

  void operator()(const Record& record) const { add_all(record.values); }

  void operator()(const Variant& variant) const { add(variant.payload); }

  void operator()(const Closure& closure) const { add_all(closure.captures); }

  void operator()(const Partial& partial) const {
    add(partial.closure);
    add_all(partial.arguments);
  }
};

struct SlotReader {
  const Table<ObjectId, Value>& objects;

  Value operator()(std::monostate /*unit*/) const { return {}; }

  Value operator()(bool truth) const { return Value::boolean(truth); }

  Value operator()(std::int64_t number) const { return Value::integer(number); }

  Value operator()(double number) const { return Value::floating(checked_finite(number)); }

  Value operator()(const std::string& text) const { return Value::string(text); }

  Value operator()(At at) const { return row_at(objects, at.object); }
};

} // namespace

Unpacker::Unpacker(Store store, const vm::BuiltinTable& builtins, std::span<const SourcePtr> sent) {
  auto& [sources, codes, keys, objects] = store;
  std::size_t allowance = stand_in_limit;
  for (const StoredSource& stored : sources) {
    if (const auto* ours = std::get_if<YourSource>(&stored)) {
      require(ours->source.index < sent.size(), "a place in a file that it was never sent");
      sources_.add(sent[ours->source.index]);
    } else {
      sources_.add(stand_in_for(std::get<SourceExcerpt>(stored), allowance));
    }
  }
  for (StoredCode& stored : codes) {
    codes_.add(compile(std::move(stored), builtins));
  }
  for (const std::vector<std::string>& names : keys) {
    Keys& table = keys_[keys_.add({})];
    for (const std::string& name : names) {
      table.add(Value::string(name));
    }
    require(table.size() == names.size(), "a record with the same key twice");
  }
  build_objects(objects);
}

SourcePtr Unpacker::source(SourceId id) const {
  return id ? row_at(sources_, id) : nullptr;
}

const vm::Code& Unpacker::code(CodeId id) const {
  return vm::closure_parts(row_at(codes_, id)).code;
}

Value Unpacker::compile(StoredCode stored, const vm::BuiltinTable& builtins) const {
  auto& [code, optimised, files, nodes, bindings, uses] = stored;
  program::CheckedUnit unit{std::move(code),
                            {{}, std::move(nodes), std::move(bindings), std::move(uses)}};
  for (auto& [file, path] : files) {
    unit.index.files.add({source(file), std::move(path)});
  }
  validate(unit, builtins);
  return vm::compile(std::make_shared<const program::CheckedUnit>(std::move(unit)), builtins,
                     optimised);
}

/// Depth first, on a stack of its own: an object is opened, its parts are built, and then it is.
void Unpacker::build_objects(Table<ObjectId, StoredObject>& objects) {
  enum class Progress : std::uint8_t { waiting, open, built };
  const auto build_any = [&]<typename Stored>(const Stored& stored) {
    if constexpr (StoredLeaf<Stored>) {
      return build_leaf(stored);
    } else {
      return build(stored);
    }
  };
  objects_.items.resize(objects.size());
  std::vector<Progress> progress(objects.size(), Progress::waiting);
  std::vector<ObjectId> stack;
  for (std::size_t index = 0; index < objects.size(); ++index) {
    stack.emplace_back(index);
  }
  while (!stack.empty()) {
    const ObjectId id = stack.back();
    if (progress[id.index] == Progress::waiting) {
      progress[id.index] = Progress::open;
      const std::size_t first_part = stack.size();
      std::visit(PartCollector{stack}, objects[id]);
      for (const ObjectId part : std::span(stack).subspan(first_part)) {
        require(part.index < objects.size(), "an id that names nothing");
        require(progress[part.index] != Progress::open, "a value that holds itself");
      }
      continue;
    }
    if (progress[id.index] == Progress::open) {
      objects_[id] = std::visit(build_any, std::exchange(objects[id], {}));
      progress[id.index] = Progress::built;
    }
    stack.pop_back();
  }
}

Value Unpacker::unpack(const Slot& slot) const {
  return std::visit(SlotReader{objects_}, slot);
}

Value Unpacker::unpack_block(const Slot& slot) const {
  Value block = unpack(slot);
  require(block.is(ValueKind::closure) || block.is(ValueKind::partial), "data in a block's place");
  return block;
}

std::vector<Value> Unpacker::unpack_all(const std::vector<Slot>& slots) const {
  std::vector<Value> values;
  values.reserve(slots.size());
  for (const Slot& slot : slots) {
    values.push_back(unpack(slot));
  }
  return values;
}

Value Unpacker::build(const List& list) const {
  return make_list(unpack_all(list.items));
}

Value Unpacker::build(const Variant& variant) const {
  return Value::variant(variant.tag, unpack(variant.payload));
}

Value Unpacker::build(const Record& record) const {
  const Keys& keys = row_at(keys_, record.keys);
  std::vector<Value> values = unpack_all(record.values);
  require(values.size() == keys.size(), "a record without one value for each key");
  return keys.make_record(values);
}

Value Unpacker::build(const Closure& closure) const {
  const vm::Code& compiled = code(closure.code);
  const program::Program& program = compiled.unit()->program;
  const program::Function& function = row_at(program.functions, closure.function);
  require(closure.function != program.entry && compiled.has_closure(closure.function) &&
              function.captures.size() == closure.captures.size(),
          "a closure that does not fit its function");
  std::vector<Value> captures = unpack_all(closure.captures);
  return compiled.close(closure.function, captures);
}

Value Unpacker::build(const Partial& partial) const {
  const Value closure = unpack_block(partial.closure);
  std::vector<Value> arguments = unpack_all(partial.arguments);
  require(!arguments.empty() && arguments.size() < vm::missing_arguments(closure),
          "a partial application with the wrong number of arguments");
  return vm::make_partial(closure, arguments);
}

Diagnostic Unpacker::unpack(const StoredDiagnostic& stored) const {
  const auto& [code, message, labels, hint, fixes, severity] = stored;
  Diagnostic diagnostic{code, message, {}, hint, fixes, severity};
  for (const auto& [file, span, text] : labels) {
    diagnostic.labels.push_back({{source(file), span}, text});
    validate(diagnostic.labels.back().location);
  }
  return diagnostic;
}

Failure Unpacker::unpack(const StoredFailure& stored) const {
  Failure failure(failures::wire, {});
  auto& [diagnostic, status, command] = failure;
  diagnostic = unpack(stored.diagnostic);
  status = stored.status;
  command = stored.command;
  return failure;
}

} // namespace leat::wire
