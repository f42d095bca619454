#include "program/ownership.hpp"

#include "base/native_stack.hpp"
#include "program/last_uses.hpp"
#include "program/operands.hpp"

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace leat::program {

namespace {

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

} // namespace

void decide_ownership(Program& program, bool optimise) {
  for (Node& node : program.nodes) {
    node.last_use = false;
  }
  CaptureFinder(program, optimise).run();
  if (optimise) {
    find_last_uses(program);
  }
}

} // namespace leat::program
