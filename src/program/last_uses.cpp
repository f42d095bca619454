#include "program/last_uses.hpp"

#include "base/native_stack.hpp"
#include "program/operands.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <ranges>
#include <span>
#include <utility>
#include <vector>

namespace leat::program {

namespace {

/// The search for a later use of a part is cut short here, so that the whole walk stays linear.
constexpr std::size_t longest_part_search = 48;

/// Whether two keys or indices are sure to be equal.
bool is_same_key(const Program& program, NodeId one, NodeId other) {
  const Node& left = program.nodes[one];
  const Node& right = program.nodes[other];
  if (left.op == Op::constant && right.op == Op::constant) {
    return program.constants[ConstantId(left.datum)] == program.constants[ConstantId(right.datum)];
  }
  return left.op == Op::read && right.op == Op::read && left.datum == right.datum;
}

/// Whether a node that starts from a list or a record is sure not to see the part with this key.
bool ignores_part(const Program& program, NodeId user, NodeId key) {
  const Node& node = program.nodes[user];
  const std::span<const NodeId> operands = program.operands(user);
  switch (node.op) {
  case Op::field:
    return program.nodes[key].op == Op::constant && program.nodes[operands[1]].op == Op::constant &&
           !is_same_key(program, key, operands[1]);
  case Op::update:
    return node.steps == 1 && is_same_key(program, key, program.operands(operands[0])[1]);
  case Op::object:
    return std::ranges::any_of(operands | std::views::take(longest_part_search), [&](NodeId entry) {
      return program.nodes[entry].op == Op::entry &&
             is_same_key(program, key, program.operands(entry)[0]);
    });
  default:
    return false;
  }
}

/// Walks each function backwards, counting time as it goes. A read is a last use unless the
/// binding's latest one can run after it: that is, unless it lies in no other arm of a choice.
class LastUseFinder {
public:
  explicit LastUseFinder(Program& program) : program_(program), bindings_(program.binding_count) {}

  void run() {
    for (const Function& function : program_.functions) {
      if (!function.inlined) {
        visit_repeated(function);
      }
    }
  }

private:
  struct Times {
    std::uint32_t begin;
    std::uint32_t end;
  };

  struct Binding {
    /// The function or loop body that makes it anew each time. Only there may it be moved.
    std::uint32_t region = 0;
    std::uint32_t last_use_time = 0;
    std::uint32_t latest_time = 0;
  };

  /// One for each moment of time.
  struct Use {
    /// The node that starts from the binding's value, if it is of a kind that may ignore parts.
    NodeId user;
    /// The binding's use before this one in the walk, or 0.
    std::uint32_t previous_time = 0;
  };

  void declare(BindingId binding) {
    if (binding) {
      bindings_[binding.index] = {.region = region_};
    }
  }

  std::uint32_t now() const { return static_cast<std::uint32_t>(uses_.size()); }

  bool is_in_other_arm(std::uint32_t time) const {
    const auto arms = std::ranges::upper_bound(other_arms_, time, {}, &Times::end);
    return arms != other_arms_.end() && arms->begin <= time;
  }

  /// Notes a use, and says whether it is the last.
  bool use(BindingId id, NodeId user = {}) {
    Binding& binding = bindings_[id.index];
    const std::uint32_t time = now();
    uses_.push_back({.user = user, .previous_time = std::exchange(binding.latest_time, time)});
    if (binding.last_use_time != 0 && !is_in_other_arm(binding.last_use_time)) {
      return false;
    }
    binding.last_use_time = time;
    return binding.region == region_;
  }

  bool is_last_use_of_part(NodeId whole, NodeId key) const {
    if (program_.nodes[whole].op != Op::read) {
      return false;
    }
    const Binding& binding = bindings_[program_.nodes[whole].datum];
    std::size_t searched = 0;
    for (std::uint32_t time = binding.latest_time; time != 0; time = uses_[time].previous_time) {
      const NodeId user = uses_[time].user;
      if (++searched > longest_part_search ||
          (!is_in_other_arm(time) && !(user && ignores_part(program_, user, key)))) {
        return false;
      }
    }
    return binding.region == region_;
  }

  void visit_repeated(const Function& function, bool keeps_parameter = false) {
    const std::uint32_t outer = std::exchange(region_, ++region_count_);
    declare_parameters(function);
    if (keeps_parameter) {
      use(function.parameters[0]);
    }
    visit(function.body);
    region_ = outer;
  }

  void declare_parameters(const Function& function) {
    for (const BindingId parameter : function.parameters) {
      declare(parameter);
    }
  }

  /// The `user`, if there is one, starts from the first value.
  void visit_values(std::span<const NodeId> values, NodeId user = {}) {
    for (const NodeId value : std::views::reverse(values)) {
      if (program_.nodes[value].op == Op::read) {
        visit_read(program_.nodes[value], value == values.front() ? user : NodeId());
      }
    }
    for (const NodeId value : std::views::reverse(values)) {
      if (program_.nodes[value].op != Op::read) {
        visit(value);
      }
    }
  }

  void visit_read(Node& read, NodeId user) {
    read.last_use = use(BindingId(read.datum), user) || read.last_use;
  }

  void visit_choice(std::span<const NodeId> operands) {
    other_arms_.push_back({.begin = now(), .end = now()});
    for (const NodeId arm : operands.subspan(1)) {
      visit(arm);
      other_arms_.back().end = now();
    }
    other_arms_.pop_back();
    visit(operands[0]);
  }

  void visit_sequence(std::span<const NodeId> statements) {
    for (const NodeId statement : statements) {
      const Node& node = program_.nodes[statement];
      if (node.op == Op::bind) {
        declare(BindingId(node.datum));
      } else if (node.op == Op::bind_group) {
        for (const NodeId closure : program_.operands(statement)) {
          declare(program_.functions[function_of(program_, closure)].self);
        }
      }
    }
    for (const NodeId statement : std::views::reverse(statements)) {
      visit(statement);
    }
  }

  /// Nothing can fail once a literal that ends a `recover`'s body takes its base, so the handler's
  /// need of that binding does not count.
  void move_final_bases(NodeId id, std::uint32_t handler_begin) {
    const Op op = program_.nodes[id].op;
    const std::span<const NodeId> operands = program_.operands(id);
    if (op == Op::sequence && !operands.empty()) {
      move_final_bases(operands.back(), handler_begin);
    } else if (op == Op::branch || op == Op::match_scalar || op == Op::match_tag ||
               op == Op::lookup) {
      for (const NodeId arm : operands.subspan(1)) {
        with_stack_room([&] { move_final_bases(arm, handler_begin); });
      }
    } else if (const NodeId base = literal_base(program_, id);
               base && program_.nodes[base].op == Op::read) {
      const Binding& binding = bindings_[program_.nodes[base].datum];
      program_.nodes[base].last_use =
          binding.region == region_ && binding.last_use_time >= handler_begin;
    }
  }

  void visit_call(const Node& node, std::span<const NodeId> operands) {
    const bool is_literal = program_.nodes[operands[0]].op == Op::closure;
    if (!is_literal || !program_.functions[function_of(program_, operands[0])].inlined) {
      visit_values(operands);
      return;
    }
    const Function& function = program_.functions[function_of(program_, operands[0])];
    if (node.op == Op::loop) {
      visit_repeated(function, keeps_items(static_cast<Loop>(node.datum)));
    } else {
      declare_parameters(function);
      visit(function.body);
    }
    visit_values(operands.subspan(1));
  }

  void visit(NodeId id) {
    with_stack_room([&] { visit_node(id); });
  }

  void visit_node(NodeId id) {
    Node& node = program_.nodes[id];
    const std::span<const NodeId> operands = program_.operands(id);
    if (node.op != Op::bind) {
      declare(binding_made_by(node));
    }
    switch (node.op) {
    case Op::read:
      visit_read(node, {});
      break;
    case Op::field:
    case Op::element:
      node.last_use = is_last_use_of_part(operands[0], operands[1]);
      visit_values(operands, id);
      break;
    case Op::closure:
      for (const BindingId binding : program_.functions[function_of(program_, id)].captures) {
        use(binding);
      }
      break;
    case Op::sequence:
      visit_sequence(operands);
      break;
    case Op::branch:
    case Op::match_scalar:
    case Op::match_tag:
    case Op::lookup:
      visit_choice(operands);
      break;
    case Op::recover: {
      const std::uint32_t handler_begin = now();
      visit(operands[1]);
      move_final_bases(operands[0], handler_begin);
      visit(operands[0]);
      break;
    }
    case Op::handle:
      visit(operands.back());
      visit_values(operands.first(operands.size() - 1));
      break;
    case Op::apply:
    case Op::loop:
      visit_call(node, operands);
      break;
    case Op::list:
    case Op::words:
    case Op::object:
    case Op::update:
      visit_values(leaf_operands(program_, id),
                   node.op == Op::update || literal_base(program_, id) ? id : NodeId());
      break;
    default:
      visit_values(operands);
      break;
    }
  }

  Program& program_;
  std::vector<Binding> bindings_;
  /// For each choice that the node in hand is in an arm of: when its other arms were walked.
  std::vector<Times> other_arms_;
  std::vector<Use> uses_ = std::vector<Use>(1);
  std::uint32_t region_ = 0;
  std::uint32_t region_count_ = 0;
};

} // namespace

void find_last_uses(Program& program) {
  LastUseFinder(program).run();
}

} // namespace leat::program
