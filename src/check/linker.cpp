#include "check/linker.hpp"

#include "check/integrity.hpp"

namespace leat::check {
namespace {

using program::BindingId;
using program::NodeId;
using program::Op;

/// The table that an op's datum is an id of.
enum class DatumTable : std::uint8_t { none, constants, bindings, functions, plans };

DatumTable datum_table(Op op) {
  switch (op) {
  case Op::constant:
  case Op::variant:
    return DatumTable::constants;
  case Op::read:
  case Op::bind:
  case Op::match_tag:
  case Op::recover:
  case Op::lookup:
  case Op::handle:
    return DatumTable::bindings;
  case Op::closure:
    return DatumTable::functions;
  case Op::pipeline:
    return DatumTable::plans;
  default:
    return DatumTable::none;
  }
}

template <typename Items>
std::uint32_t size_of(const Items& items) {
  return static_cast<std::uint32_t>(items.size());
}

} // namespace

Linker::Linker(const Generation& generation, program::CheckedUnit& unit)
    : generation_(generation), program_(unit.program), index_(unit.index) {
  std::size_t nodes = 0;
  std::size_t constants = 0;
  for (const CheckedBody& body : generation.bodies) {
    if (body.recipe() == nullptr) {
      throw IntegrityFailure("a rejected body reached finalization");
    }
    nodes += body.recipe()->code.nodes.size() + 1;
    constants += body.recipe()->code.constants.size();
  }
  program_.nodes.items.reserve(nodes + 16);
  program_.operand_ids.reserve(nodes + 16);
  program_.constants.items.reserve(constants + 4);
  index_.nodes.items.reserve(nodes + 16);
  for (const CheckedFile& file : generation.files) {
    index_.files.add(file.file);
  }
}

Placement Linker::append(BodyId body, std::span<const BindingId> imports) {
  const Recipe& recipe = *generation_.bodies[body].recipe();
  const program::Program& code = recipe.code;
  const Placement placement{size_of(program_.nodes), program_.binding_count - size_of(imports)};
  const auto final_binding = [&](BindingId local) {
    if (!local) {
      return local;
    }
    return local.index < imports.size() ? imports[local.index] : placement.binding(local);
  };

  for (std::size_t at = 0; at < code.nodes.size(); ++at) {
    program::Node node = code.nodes.items[at];
    node.first_operand += size_of(program_.operand_ids);
    switch (datum_table(node.op)) {
    case DatumTable::constants:
      node.datum += size_of(program_.constants);
      break;
    case DatumTable::bindings:
      node.datum = final_binding(BindingId(node.datum)).index;
      break;
    case DatumTable::functions:
      node.datum += size_of(program_.functions);
      break;
    case DatumTable::plans:
      node.datum += size_of(program_.plans);
      break;
    case DatumTable::none:
      break;
    }
    program_.nodes.add(node);
    index_.nodes.add(generation_.place(body, recipe.node_anchors[at]));
  }
  for (const NodeId operand : code.operand_ids) {
    program_.operand_ids.push_back(placement.node(operand));
  }
  for (program::Function function : code.functions) {
    for (BindingId& parameter : function.parameters) {
      parameter = final_binding(parameter);
    }
    function.self = final_binding(function.self);
    function.body = placement.node(function.body);
    program_.functions.add(std::move(function));
  }
  for (std::size_t at = imports.size(); at < code.binding_count; ++at) {
    binding(generation_.place(body, recipe.binding_anchors[at]));
  }
  auto& constants = program_.constants.items;
  constants.insert(constants.end(), code.constants.begin(), code.constants.end());
  program_.plans.items.insert(program_.plans.end(), code.plans.begin(), code.plans.end());
  return placement;
}

NodeId Linker::add(Op op, program::Place place, std::span<const NodeId> operands,
                   std::uint32_t datum) {
  index_.nodes.add(place);
  return append_node(program_, op, operands, datum);
}

NodeId Linker::primitive(program::Primitive primitive, program::Place place,
                         std::initializer_list<NodeId> operands) {
  return add(Op::primitive, place, operands, static_cast<std::uint32_t>(primitive));
}

NodeId Linker::constant(program::Place place, program::Constant constant) {
  return add(Op::constant, place, {}, program_.constants.add(std::move(constant)).index);
}

BindingId Linker::binding(program::Place place) {
  ++program_.binding_count;
  return index_.bindings.add(place);
}

NodeId Linker::read(program::Place place, BindingId binding) {
  return add(Op::read, place, {}, binding.index);
}

NodeId Linker::bind(program::Place place, BindingId binding, NodeId value) {
  return add(Op::bind, place, {&value, 1}, binding.index);
}

NodeId Linker::closure(program::Place place, program::Function function) {
  return add(Op::closure, place, {}, program_.functions.add(std::move(function)).index);
}

NodeId Linker::thunk(program::Place place, NodeId body) {
  return closure(place, {.parameters = {binding(place)}, .body = body});
}

} // namespace leat::check
