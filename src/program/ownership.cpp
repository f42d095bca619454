#include "program/ownership.hpp"

#include "base/native_stack.hpp"

#include <algorithm>
#include <cstdint>
#include <ranges>
#include <span>
#include <utility>
#include <vector>

namespace leat::program {

namespace {

FunctionId function_of(const Program& program, NodeId closure) {
  return FunctionId(program.nodes[closure].datum);
}

/// The binding that a node makes itself, as opposed to those of its functions.
BindingId binding_made_by(const Node& node) {
  const bool binds = node.op == Op::bind || node.op == Op::match_tag || node.op == Op::recover ||
                     node.op == Op::lookup || node.op == Op::handle;
  return binds ? BindingId(node.datum) : BindingId();
}

/// Finds which functions are inlined, and what the others capture.
class CaptureFinder {
public:
  CaptureFinder(Program& program, bool optimise)
      : program_(program), optimise_(optimise), depths_(program.binding_count) {}

  void run() {
    // What is never reached needs no closure either.
    for (Function& function : program_.functions) {
      function.inlined = true;
      function.captures.clear();
    }
    visit_function(program_.entry);
    std::vector<bool> needs_no_capture(program_.binding_count);
    for (const NodeId maker : makers_) {
      settle_captures(maker, needs_no_capture);
    }
  }

private:
  void declare(BindingId binding) {
    if (binding) {
      depths_[binding.index] = depth_;
    }
  }

  void note_read(BindingId binding) {
    if (depths_[binding.index] < depth_) {
      outer_reads_.push_back(binding);
    }
  }

  static void make_set(std::vector<BindingId>& bindings) {
    std::ranges::sort(bindings);
    bindings.erase(std::unique(bindings.begin(), bindings.end()), bindings.end());
  }

  void visit_body(const Function& function) {
    for (const BindingId parameter : function.parameters) {
      declare(parameter);
    }
    visit(function.body);
  }

  void visit_function(FunctionId id) {
    Function& function = program_.functions[id];
    function.inlined = false;
    std::vector<BindingId> reads_of_parent = std::exchange(outer_reads_, {});
    ++depth_;
    visit_body(function);
    --depth_;
    function.captures = std::exchange(outer_reads_, std::move(reads_of_parent));
    make_set(function.captures);
    for (const BindingId binding : function.captures) {
      note_read(binding);
    }
  }

  /// Whether the first operand is a literal block that is given exactly its arguments on the spot.
  bool inlines_first_operand(const Node& node, std::span<const NodeId> operands) const {
    if (!optimise_ || (node.op != Op::loop && node.op != Op::apply) ||
        program_.nodes[operands[0]].op != Op::closure) {
      return false;
    }
    return program_.functions[function_of(program_, operands[0])].parameters.size() ==
           operands.size() - 1;
  }

  void visit(NodeId id) {
    with_stack_room([&] { visit_node(id); });
  }

  void visit_node(NodeId id) {
    const Node& node = program_.nodes[id];
    std::span<const NodeId> operands = program_.operands(id);
    declare(binding_made_by(node));
    if (node.op == Op::read) {
      note_read(BindingId(node.datum));
    } else if (node.op == Op::closure) {
      makers_.push_back(id);
      visit_function(function_of(program_, id));
    } else if (node.op == Op::bind_group ||
               (node.op == Op::bind && program_.nodes[operands[0]].op == Op::closure)) {
      makers_.push_back(id);
      visit_named_functions(node, operands);
    } else {
      if (inlines_first_operand(node, operands)) {
        visit_body(program_.functions[function_of(program_, operands[0])]);
        operands = operands.subspan(1);
      }
      for (const NodeId operand : operands) {
        visit(operand);
      }
    }
  }

  void visit_named_functions(const Node& node, std::span<const NodeId> closures) {
    for (const NodeId closure : closures) {
      BindingId& self = program_.functions[function_of(program_, closure)].self;
      self = node.op == Op::bind ? BindingId(node.datum) : self;
      declare(self);
    }
    for (const NodeId closure : closures) {
      visit_function(function_of(program_, closure));
    }
  }

  /// Outer functions are settled first, so it is known by now which of them capture nothing.
  void settle_captures(NodeId maker, std::vector<bool>& needs_no_capture) {
    const std::span<const NodeId> closures = program_.nodes[maker].op == Op::closure
                                                 ? std::span<const NodeId>(&maker, 1)
                                                 : program_.operands(maker);
    const auto mark_members = [&](bool mark) {
      for (const NodeId closure : closures) {
        if (const BindingId self = program_.functions[function_of(program_, closure)].self) {
          needs_no_capture[self.index] = mark;
        }
      }
    };
    mark_members(true);
    std::vector<BindingId> captures;
    for (const NodeId closure : closures) {
      for (const BindingId binding : program_.functions[function_of(program_, closure)].captures) {
        if (!needs_no_capture[binding.index]) {
          captures.push_back(binding);
        }
      }
    }
    make_set(captures);
    mark_members(captures.empty());
    for (const NodeId closure : closures) {
      program_.functions[function_of(program_, closure)].captures = captures;
    }
  }

  Program& program_;
  bool optimise_;
  /// How many closures surround each binding, and the node in hand.
  std::vector<std::uint32_t> depths_;
  std::uint32_t depth_ = 0;
  std::vector<BindingId> outer_reads_;
  /// The nodes that make one closure or a group of them, outermost first.
  std::vector<NodeId> makers_;
};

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
  };

  void declare(BindingId binding) {
    if (binding) {
      bindings_[binding.index] = {.region = region_};
    }
  }

  /// Whether it is the last.
  bool use(BindingId id) {
    Binding& binding = bindings_[id.index];
    if (binding.last_use_time != 0) {
      const auto arms =
          std::ranges::upper_bound(other_arms_, binding.last_use_time, {}, &Times::end);
      if (arms == other_arms_.end() || arms->begin > binding.last_use_time) {
        return false;
      }
    }
    binding.last_use_time = now_++;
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

  void visit_values(std::span<const NodeId> values) {
    for (const bool reads : {true, false}) {
      for (const NodeId value : std::views::reverse(values)) {
        if ((program_.nodes[value].op == Op::read) == reads) {
          visit(value);
        }
      }
    }
  }

  void visit_choice(std::span<const NodeId> operands) {
    other_arms_.push_back({.begin = now_, .end = now_});
    for (const NodeId arm : operands.subspan(1)) {
      visit(arm);
      other_arms_.back().end = now_;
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
      visit_repeated(function, static_cast<Loop>(node.datum) == Loop::filter);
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
      node.last_use = use(BindingId(node.datum)) || node.last_use;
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
      const std::uint32_t handler_begin = now_;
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
      visit_values(leaf_operands(program_, id));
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
  std::uint32_t now_ = 1;
  std::uint32_t region_ = 0;
  std::uint32_t region_count_ = 0;
};

} // namespace

void decide_ownership(Program& program, bool optimise) {
  for (Node& node : program.nodes) {
    node.last_use = false;
  }
  CaptureFinder(program, optimise).run();
  if (optimise) {
    LastUseFinder(program).run();
  }
}

std::vector<NodeId> leaf_operands(const Program& program, NodeId id) {
  const std::span<const NodeId> operands = program.operands(id);
  std::vector<NodeId> leaves;
  if (program.nodes[id].op == Op::update) {
    leaves.push_back(operands[1]);
    NodeId path = operands[0];
    for (std::uint32_t step = 0; step < program.nodes[id].steps; ++step) {
      leaves.push_back(program.operands(path)[1]);
      path = program.operands(path)[0];
    }
    leaves.push_back(path);
    std::ranges::reverse(leaves);
    return leaves;
  }
  leaves.reserve(operands.size());
  for (const NodeId& operand : operands) {
    const Op op = program.nodes[operand].op;
    const std::span<const NodeId> parts =
        op == Op::spread || op == Op::entry ? program.operands(operand) : std::span(&operand, 1);
    leaves.insert(leaves.end(), parts.begin(), parts.end());
  }
  return leaves;
}

NodeId literal_base(const Program& program, NodeId id) {
  const Op op = program.nodes[id].op;
  if (op != Op::list && op != Op::object) {
    return {};
  }
  for (const NodeId operand : program.operands(id)) {
    if (program.nodes[operand].op == Op::spread) {
      return program.operands(operand)[0];
    }
    if (op == Op::object) {
      break;
    }
  }
  return {};
}

} // namespace leat::program
