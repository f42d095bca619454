#include "wire/code_extract.hpp"

#include "wire/node_layout.hpp"

#include <utility>

namespace leat::wire {
namespace {

/// The id's number in the extract. `copy` runs the first time, and gives it.
template <typename Key, typename Copy>
Key renumber(std::unordered_map<std::uint32_t, std::uint32_t>& numbers, Key id, Copy copy) {
  if (!id) {
    return id;
  }
  if (const auto known = numbers.find(id.index); known != numbers.end()) {
    return Key(known->second);
  }
  const Key copied = copy();
  numbers.emplace(id.index, copied.index);
  return copied;
}

template <typename Key>
program::Place place_in(const Table<Key, program::Place>& places, Key id) {
  return id.index < places.size() ? places[id] : program::Place{};
}

} // namespace

CodeExtract::CodeExtract(const program::CheckedUnit& whole) : whole_(whole) {
  for (std::size_t index = 0; index < whole.program.functions.size(); ++index) {
    if (const program::BindingId self = whole.program.functions.items[index].self) {
      named_functions_.emplace(self.index, index);
    }
  }
  part_.index.nodes.add({});
  const program::NodeId nothing = part_.program.nodes.add({.op = program::Op::sequence});
  part_.program.entry = part_.program.functions.add({.body = nothing});
}

program::FunctionId CodeExtract::include(program::FunctionId function) {
  const program::FunctionId copied = copy_function(function);
  while (!pending_.empty()) {
    const PendingNode next = pending_.back();
    pending_.pop_back();
    copy_node(next.from, next.to);
  }
  return copied;
}

program::FunctionId CodeExtract::copy_function(program::FunctionId function) {
  return renumber(functions_, function, [&] {
    program::Function copied = whole_.program.functions[function];
    auto& [parameters, body, self, captures, inlined] = copied;
    for (program::BindingId& binding : parameters) {
      binding = copy_binding(binding);
    }
    for (program::BindingId& binding : captures) {
      binding = copy_binding(binding);
    }
    self = copy_binding(self);
    body = reserve_node(body);
    return part_.program.functions.add(std::move(copied));
  });
}

program::NodeId CodeExtract::reserve_node(program::NodeId node) {
  part_.index.nodes.add(copy_place(place_in(whole_.index.nodes, node)));
  const program::NodeId reserved = part_.program.nodes.add({});
  pending_.push_back({node, reserved});
  return reserved;
}

void CodeExtract::copy_node(program::NodeId from, program::NodeId to) {
  program::Node node = whole_.program.nodes[from];
  // A closure holds neither its group's members nor a named function that captures nothing.
  if (const auto named = named_functions_.find(node.datum);
      node.op == program::Op::read && named != named_functions_.end()) {
    copy_function(program::FunctionId(named->second));
  }
  node.datum = copy_datum(node);
  node.site = copy_site(node.site);
  node.first_operand = static_cast<std::uint32_t>(part_.program.operand_ids.size());
  for (const program::NodeId operand : whole_.program.operands(from)) {
    part_.program.operand_ids.push_back(reserve_node(operand));
  }
  part_.program.nodes[to] = node;
}

std::uint32_t CodeExtract::copy_datum(const program::Node& node) {
  const auto copy_from = [&]<typename Key, typename Row>(Renumbering& numbers,
                                                         const Table<Key, Row>& from,
                                                         Table<Key, Row>& to) {
    const Key id(node.datum);
    return renumber(numbers, id, [&] { return to.add(from[id]); }).index;
  };
  switch (layout_of(node.op).datum) {
  case Datum::constant:
    return copy_from(constants_, whole_.program.constants, part_.program.constants);
  case Datum::plan:
    return copy_from(plans_, whole_.program.plans, part_.program.plans);
  case Datum::binding:
  case Datum::optional_binding:
    return copy_binding(program::BindingId(node.datum)).index;
  case Datum::function:
    return copy_function(program::FunctionId(node.datum)).index;
  case Datum::number:
  case Datum::builtin:
    break;
  }
  return node.datum;
}

program::BindingId CodeExtract::copy_binding(program::BindingId binding) {
  return renumber(bindings_, binding, [&] {
    ++part_.program.binding_count;
    return part_.index.bindings.add(copy_place(place_in(whole_.index.bindings, binding)));
  });
}

program::SiteId CodeExtract::copy_site(program::SiteId site) {
  return renumber(sites_, site, [&] {
    program::Site copied = whole_.program.sites[site];
    for (program::Shape& shape : copied.shapes) {
      shape.use = copy_use(shape.use);
      for (program::SiteField& field : shape.fields) {
        field.use = copy_use(field.use);
      }
    }
    return part_.program.sites.add(std::move(copied));
  });
}

program::UseId CodeExtract::copy_use(program::UseId use) {
  return renumber(uses_, use, [&] {
    return part_.index.uses.add(copy_place(place_in(whole_.index.uses, use)));
  });
}

program::Place CodeExtract::copy_place(program::Place place) {
  const program::FileId file = renumber(
      files_, place.file, [&] { return part_.index.files.add(whole_.index.files[place.file]); });
  return {file, place.span};
}

} // namespace leat::wire
