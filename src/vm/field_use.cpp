#include "vm/field_use.hpp"

#include "vm/closure.hpp"
#include "vm/code.hpp"

#include <string>
#include <variant>
#include <vector>

namespace leat::vm {

namespace {

using program::NodeId;
using program::Op;

class FieldFinder {
public:
  FieldFinder(const program::Program& program, program::BindingId record)
      : program_(program), record_(record) {}

  std::optional<Keys> search(NodeId body) const {
    Keys keys;
    for (std::vector<NodeId> waiting{body}; !waiting.empty();) {
      const NodeId id = waiting.back();
      waiting.pop_back();
      if (is_record(id) || updates_record(id)) {
        return std::nullopt;
      }
      const program::Node& node = program_.nodes[id];
      if (const std::string* key = literal_key(id)) {
        keys.add(Value::string(*key));
      } else if (node.op == Op::closure) {
        waiting.push_back(program_.functions[program::FunctionId(node.datum)].body);
      } else {
        waiting.insert(waiting.end(), program_.operands(id).begin(), program_.operands(id).end());
      }
    }
    return keys;
  }

private:
  bool is_record(NodeId id) const {
    return program_.nodes[id].op == Op::read && program_.nodes[id].datum == record_.index;
  }

  /// An update's path looks like a read, but its result is a copy of the whole.
  bool updates_record(NodeId id) const {
    if (program_.nodes[id].op != Op::update) {
      return false;
    }
    do {
      id = program_.operands(id).front();
    } while (program_.nodes[id].op == Op::field || program_.nodes[id].op == Op::element);
    return is_record(id);
  }

  /// Null unless the node reads the record at a key that is written out.
  const std::string* literal_key(NodeId id) const {
    if (program_.nodes[id].op != Op::field || !is_record(program_.operands(id).front())) {
      return nullptr;
    }
    const program::Node& key = program_.nodes[program_.operands(id).back()];
    return key.op == Op::constant
               ? std::get_if<std::string>(&program_.constants[program::ConstantId(key.datum)])
               : nullptr;
  }

  const program::Program& program_;
  program::BindingId record_;
};

} // namespace

std::optional<Keys> fields_read(const Value& block, std::size_t argument) {
  if (block.is(ValueKind::partial)) {
    const PartialParts parts = partial_parts(block);
    return fields_read(parts.closure, parts.arguments.size() + argument);
  }
  const ClosureParts closure = closure_parts(block);
  const program::Program& program = closure.code.unit()->program;
  const program::Function& function = program.functions[closure.function];
  if (!closure.code.optimised() || argument >= function.parameters.size()) {
    return std::nullopt;
  }
  return FieldFinder(program, function.parameters[argument]).search(function.body);
}

} // namespace leat::vm
