#include "wire/code_validation.hpp"

#include "base/native_stack.hpp"
#include "wire/node_validation.hpp"
#include "wire/validation.hpp"

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <variant>
#include <vector>

namespace leat::wire {
namespace {

/// What a constant must be where it stands, since the compiler looks into those that it meets.
enum class Wanted : std::uint8_t { anything, scalar, truth, text, integer, floating };

Wanted wanted_by_ground(program::Ground ground) {
  switch (ground) {
  case program::Ground::boolean:
    return Wanted::truth;
  case program::Ground::integer:
    return Wanted::integer;
  case program::Ground::floating:
    return Wanted::floating;
  case program::Ground::string:
    return Wanted::text;
  case program::Ground::unknown:
    break;
  }
  return Wanted::anything;
}

Wanted wanted_of_operand(const program::Node& node, std::size_t position, Wanted of_node) {
  using enum program::Op;
  if (node.op == branch) {
    return position == 0 ? Wanted::truth : of_node;
  }
  if (node.op == sequence && position + 1 == node.operand_count) {
    return of_node;
  }
  if (node.op == words || node.op == concatenate) {
    return Wanted::scalar;
  }
  if (node.op == logical_not) {
    return Wanted::truth;
  }
  if ((node.op == entry && position == 0) || (node.op == field && position == 1)) {
    return Wanted::text;
  }
  if ((node.op == element && position == 1) || node.op == floor_divide || node.op == modulo) {
    return Wanted::integer;
  }
  return node.op >= add && node.op <= negate ? wanted_by_ground(node.ground) : Wanted::anything;
}

bool is_as_wanted(const program::Constant& constant, Wanted wanted) {
  return wanted == Wanted::anything ||
         (wanted == Wanted::scalar && !std::holds_alternative<std::monostate>(constant)) ||
         (wanted == Wanted::truth && std::holds_alternative<bool>(constant)) ||
         (wanted == Wanted::text && std::holds_alternative<std::string>(constant)) ||
         (wanted == Wanted::integer && std::holds_alternative<std::int64_t>(constant)) ||
         (wanted == Wanted::floating && std::holds_alternative<double>(constant));
}

/// Walks each function as the compiler will, with the bindings that are in scope at each node.
class ScopeWalk {
public:
  explicit ScopeWalk(const program::Program& program)
      : program_(program), visited_(program.nodes.size()), in_scope_(program.binding_count),
        named_function_(program.binding_count) {
    for (const program::Function& function : program.functions) {
      if (function.self) {
        require(named_function_[index_of(function.self)] == nullptr, "two functions with one name");
        named_function_[function.self.index] = &function;
      }
    }
  }

  void walk_function(const program::Function& function) {
    frame_ = &function;
    for (const program::BindingId binding : function.captures) {
      bind(binding);
    }
    walk_body(function);
    unbind_to(0);
  }

private:
  std::size_t index_of(program::BindingId binding) const {
    require(binding.index < program_.binding_count, "an id that names nothing");
    return binding.index;
  }

  void bind(program::BindingId binding) {
    require(!in_scope_[index_of(binding)], "a name that is bound twice");
    in_scope_[binding.index] = true;
    bound_.push_back(binding);
  }

  void unbind_to(std::size_t count) {
    while (bound_.size() > count) {
      in_scope_[bound_.back().index] = false;
      bound_.pop_back();
    }
  }

  void read(program::BindingId binding) const {
    const program::Function* named = named_function_[index_of(binding)];
    const bool is_at_hand = named != nullptr && !named->inlined &&
                            (named->captures.empty() || named->captures == frame_->captures);
    require(in_scope_[binding.index] || is_at_hand, "code that reads a name outside its scope");
  }

  void walk_body(const program::Function& function) {
    const std::size_t outer = bound_.size();
    for (const program::BindingId binding : function.parameters) {
      bind(binding);
    }
    walk(function.body, Wanted::anything);
    unbind_to(outer);
  }

  /// Which operands see the node's own binding.
  static bool sees_binding(program::Op op, std::size_t position, std::size_t count) {
    using enum program::Op;
    return (op == match_tag && position > 0 && position % 2 == 0) ||
           ((op == recover || op == lookup) && position == 1) ||
           (op == handle && position + 1 == count);
  }

  void walk(program::NodeId id, Wanted wanted) {
    with_stack_room([&] { walk_node(id, wanted); });
  }

  void walk_node(program::NodeId id, Wanted wanted) {
    const program::Node& node = row_at(program_.nodes, id);
    require(!visited_[id.index], "code that is not a tree");
    visited_[id.index] = true;
    const std::span<const program::NodeId> operands = program_.operands(id);
    const program::BindingId binding(node.datum);
    const std::size_t outer = bound_.size();
    if (node.op == program::Op::constant) {
      require(is_as_wanted(program_.constants[program::ConstantId(node.datum)], wanted),
              "code with a constant of the wrong type");
    } else if (node.op == program::Op::read) {
      read(binding);
    } else if (node.op == program::Op::closure) {
      walk_closure(program_.functions[program::FunctionId(node.datum)]);
    } else if (node.op == program::Op::bind_group) {
      for (const program::NodeId member : operands) {
        bind(program_.functions[program::FunctionId(program_.nodes[member].datum)].self);
      }
    }
    for (std::size_t at = 0; at < operands.size(); ++at) {
      const bool is_bound_here = binding && sees_binding(node.op, at, operands.size());
      if (is_bound_here) {
        bind(binding);
      }
      walk(operands[at], wanted_of_operand(node, at, wanted));
      if (is_bound_here) {
        unbind_to(outer);
      }
    }
    if (node.op == program::Op::bind) {
      bind(binding);
    } else if (node.op != program::Op::bind_group) {
      unbind_to(outer);
    }
  }

  void walk_closure(const program::Function& function) {
    if (function.inlined) {
      walk_body(function);
      return;
    }
    for (const program::BindingId binding : function.captures) {
      read(binding);
    }
  }

  const program::Program& program_;
  const program::Function* frame_ = nullptr;
  std::vector<bool> visited_;
  std::vector<bool> in_scope_;
  std::vector<const program::Function*> named_function_;
  std::vector<program::BindingId> bound_;
};

} // namespace

void validate_code(const program::Program& program, const program::BuiltinCatalog& builtins) {
  validate_nodes(program, builtins);
  const program::Function& entry = row_at(program.functions, program.entry);
  require(!entry.inlined && entry.captures.empty(), "an entry function that is none");
  ScopeWalk walk(program);
  for (const program::Function& function : program.functions) {
    require(&function == &entry || !function.parameters.empty(), "a function without parameters");
    if (!function.inlined) {
      walk.walk_function(function);
    }
  }
}

} // namespace leat::wire
