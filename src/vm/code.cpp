#include "vm/code.hpp"

#include "vm/bytecode.hpp"
#include "vm/compiler/compiler.hpp"

#include <atomic>
#include <utility>

namespace leat::vm {

namespace {

std::uint64_t next_code_id() {
  static std::atomic<std::uint64_t> count = 0;
  return ++count;
}

} // namespace

Value compile(std::shared_ptr<const program::CheckedUnit> unit, const BuiltinTable& builtins,
              bool optimise) {
  const Value holder(Tag::closure, new Code(std::move(unit), builtins, optimise));
  return holder.object<Code>()->entry();
}

Code::Code(std::shared_ptr<const program::CheckedUnit> unit, const BuiltinTable& builtins,
           bool optimise)
    : unit_(std::move(unit)), builtins_(builtins), id_(next_code_id()), optimised_(optimise),
      bytecode_(std::make_unique<Bytecode>()) {
  Compiler(*this, *bytecode_).compile_program();
}

Code::~Code() = default;

Location Code::locate(program::NodeId node) const {
  const program::SourceIndex& index = unit_->index;
  return node.index < index.nodes.size() ? index.locate(index.nodes[node]) : Location();
}

Value Code::entry() const {
  return close(unit_->program.entry, {});
}

bool Code::has_closure(program::FunctionId function) const {
  return function.index < bytecode_->prototypes.size() &&
         bytecode_->prototypes[function].entry != nullptr;
}

Value Code::close(program::FunctionId function, std::span<Value> captures) const {
  assert(has_closure(function) &&
         captures.size() == unit_->program.functions[function].captures.size());
  const Prototype& prototype = bytecode_->prototypes[function];
  return captures.empty() ? bare_closure(prototype) : capturing_closure(prototype, captures);
}

void Code::share_contents() {
  for (const Instruction& instruction : bytecode_->instructions) {
    share(instruction.literal);
  }
}

} // namespace leat::vm
