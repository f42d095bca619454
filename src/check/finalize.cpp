#include "check/finalize.hpp"

#include "check/linker.hpp"
#include "check/sites.hpp"
#include "program/ownership.hpp"
#include "types/graph.hpp"

#include <algorithm>
#include <array>
#include <map>

namespace leat::check {
namespace {

using program::BindingId;
using program::NodeId;
using program::Op;
using program::Place;
using program::Primitive;

class Finalizer {
public:
  Finalizer(const Request& request, const Generation& generation, WeakSolver& solver,
            program::CheckedUnit& unit)
      : request_(request), generation_(generation), solver_(solver), unit_(unit),
        linker_(generation, unit), sites_(solver, unit.index), loaders_(generation.files.size()),
        keys_(generation.files.size()) {}

  void run(const FittedExports& exports) {
    const Place start{FileId(0), {}};
    std::vector<NodeId> statements;
    program::Function entry;
    take_inputs(entry.parameters, statements);
    for (const FileId file : generation_.file_order) {
      if (file.index != 0) {
        statements.push_back(bind_loader(file));
      }
    }
    if (request_.kind == UnitKind::module) {
      statements.push_back(exported_record(exports));
    } else {
      append_file(FileId(0), statements);
    }
    entry.body = linker_.add(Op::sequence, start, statements);
    unit_.program.entry = unit_.program.functions.add(std::move(entry));
    program::decide_ownership(unit_.program, request_.optimise);
  }

private:
  void take_inputs(std::vector<BindingId>& parameters, std::vector<NodeId>& statements) {
    for (std::size_t at = 0; at < generation_.inputs.size(); ++at) {
      const Place use = generation_.inputs[at].first_use;
      parameters.push_back(linker_.binding(use));
      inputs_.push_back(parameters.back());
      if (solver_.refines_input(at)) {
        const NodeId value = linker_.read(use, parameters.back());
        inputs_.back() = linker_.binding(use);
        statements.push_back(
            linker_.bind(use, inputs_.back(), readmit(value, solver_.input_type(at), use, false)));
      }
    }
  }

  NodeId exported_record(const FittedExports& exports) {
    const Place start{FileId(0), {}};
    const auto zero_of = [&](types::Type number) {
      const NodeId zero = linker_.constant(start, std::int64_t{0});
      refine(unit_.program, zero, Refinement::zero, solver_.store().form(number));
      return zero;
    };
    const NodeId record = pass_zeros(linker_, start, exports.record, run_once(FileId(0)), zero_of);
    return exports.is_guarded ? readmit(record, exports.record.type, start, true) : record;
  }

  NodeId readmit(NodeId value, types::Type type, Place place, bool inward) {
    const NodeId node =
        linker_.primitive(Primitive::readmit, place, {linker_.constant(place, {}), value});
    unit_.program.nodes[node].steps = inward ? 1 : 0;
    attach_site(node, sites_.write(type, place));
    return node;
  }

  void attach_site(NodeId call, program::Site site) {
    const auto is_block = [](const program::Shape& shape) {
      return shape.need == program::Need::block;
    };
    const bool has_blocks = std::ranges::any_of(site.shapes, is_block);
    const program::SiteId id = unit_.program.sites.add(std::move(site));
    unit_.program.nodes[call].site = id;
    if (has_blocks && unit_.program.nodes[call].op == Op::primitive) {
      const bool inward = unit_.program.nodes[call].steps == 1;
      const NodeId adapter = make_adapter(id, unit_.index.nodes[call], inward);
      unit_.program.operand_ids[unit_.program.nodes[call].first_operand] = adapter;
    }
  }

  /// The function that `readmit` wraps blocks in. For a module's blocks its body has no place, so
  /// that a refusal points at the importer's call.
  NodeId make_adapter(program::SiteId site, Place place, bool inward) {
    program::Function adapter{.self = linker_.binding(place)};
    std::vector<NodeId> operands{linker_.read(place, adapter.self)};
    for (int parameter = 0; parameter < 4; ++parameter) {
      adapter.parameters.push_back(linker_.binding(place));
      operands.push_back(linker_.read(place, adapter.parameters.back()));
    }
    adapter.body = linker_.add(Op::primitive, inward ? Place{} : place, operands,
                               static_cast<std::uint32_t>(Primitive::readmit_call));
    unit_.program.nodes[adapter.body].site = site;
    const BindingId self = adapter.self;
    const std::array closure{linker_.closure(place, std::move(adapter))};
    const std::array steps{linker_.add(Op::bind_group, place, closure), linker_.read(place, self)};
    return linker_.add(Op::sequence, place, steps);
  }

  /// A module's names mean the same wherever its key is the same. If they hold weak variables,
  /// that takes the same solution, since the module's doors admit by it.
  Digest module_key(FileId id) {
    const CheckedFile& file = generation_.file(id);
    Digester key;
    key.add(file.file.path);
    key.add(file.file.source->text());
    for (const FileId module : file.modules) {
      key.add(keys_[module.index]);
    }
    if (std::ranges::any_of(file.record.nodes, &types::SchemeNode::weak)) {
      key.add(types::freeze(solver_.store(), solver_.instance({Provider::module, id.index})));
      key.add(skips_ ? 1U : 0U);
    }
    return key.finish();
  }

  NodeId run_once(FileId id) {
    const CheckedFile& file = generation_.file(id);
    const Place start{id, {}};
    std::vector<NodeId> statements;
    append_file(id, statements);
    std::vector<NodeId> entries;
    for (const ModuleField& field : file.fields) {
      const syntax::Node& name = file.tree[field.binding.name];
      const Place place{id, name.span};
      const std::array entry{
          linker_.constant(place, std::string(name.text)),
          linker_.read(place, binding_of(field.binding.body, field.binding.name))};
      entries.push_back(linker_.add(Op::entry, place, entry));
    }
    statements.push_back(linker_.add(Op::object, start, entries));
    keys_[id.index] = module_key(id);
    return linker_.primitive(Primitive::module, start,
                             {linker_.constant(start, keys_[id.index].text()),
                              linker_.thunk(start, linker_.add(Op::sequence, start, statements))});
  }

  NodeId bind_loader(FileId id) {
    const Place start{id, {}};
    const NodeId loader = linker_.thunk(start, run_once(id));
    loaders_[id.index] = linker_.binding(start);
    return linker_.bind(start, loaders_[id.index], loader);
  }

  BindingId binding_of(BodyId body, syntax::NodeId name) const {
    return placements_[body.index].binding(generation_.export_of(body, name)->binding);
  }

  BindingId binding_of(const Import& import) const {
    switch (import.provider) {
    case Provider::body:
      return binding_of(BodyId(import.index), import.name);
    case Provider::module:
      return loaders_[import.index];
    case Provider::session:
      return inputs_[import.index];
    case Provider::unknown:
      break;
    }
    throw IntegrityFailure("an unknown import reached finalization");
  }

  void append_file(FileId id, std::vector<NodeId>& statements) {
    const CheckedFile& file = generation_.file(id);
    const bool exports = id.index == 0 && request_.kind == UnitKind::session;
    const std::vector<TopBinding> names =
        exports ? generation_.top_bindings(id) : std::vector<TopBinding>();
    bool has_value = false;
    std::vector<BindingId> imports;
    for (BodyId body = file.first_body; body < file.end_body; ++body.index) {
      imports.clear();
      for (const Import& import : generation_.bodies[body].imports) {
        imports.push_back(binding_of(import));
      }
      const Recipe& recipe = *generation_.bodies[body].recipe();
      const Placement placement = placements_.emplace_back(linker_.append(body, imports));
      settle_demands(body, recipe.demands, placement);
      for (const NodeId statement : recipe.statements) {
        statements.push_back(placement.node(statement));
      }
      if (exports) {
        export_names(body, names, statements);
      }
      has_value = recipe.value.has_value();
    }
    if (!has_value) {
      statements.push_back(linker_.constant({id, {}}, {}));
    }
  }

  void settle_demands(BodyId body, const Demands& demands, Placement placement) {
    for (const Demands::Open& open : demands.open) {
      refine(unit_.program, placement.node(open.node), open.refinement,
             solver_.store().form(solver_.demanded(body, open.type)));
    }
    for (const Demands::Door& door : demands.doors) {
      const NodeId call = placement.node(door.call);
      program::Site site = sites_.write(solver_.demanded(body, door.type), unit_.index.nodes[call],
                                        {.skips = skips_, .is_answer = door.is_answer});
      // No later unit will ask a loaded module for a name that this site does not mention.
      const program::ShapeId rest = site.shapes[site.root].inner;
      if (door.reaches_values && is_last_unit_ &&
          site.shapes[site.root].need == program::Need::record && rest) {
        site.shapes[rest].unobserved = site.shapes[rest].kind == types::any_kind;
      }
      attach_site(call, std::move(site));
    }
  }

  /// A block that was moved down must not replace a later binding of its name.
  void export_names(BodyId body, const std::vector<TopBinding>& names,
                    std::vector<NodeId>& statements) {
    const syntax::Tree& tree = generation_.files.front().tree;
    for (const Export& exported : generation_.bodies[body].recipe()->exports) {
      const syntax::NodeId name = generation_.bodies[body].extent.node(exported.name);
      const std::int64_t position =
          std::ranges::lower_bound(names, name, {}, &TopBinding::name) - names.begin();
      std::int64_t& latest = exported_[tree[name].text];
      if (position >= latest) {
        latest = position;
        const Place place{FileId(0), tree[name].span};
        statements.push_back(linker_.primitive(
            Primitive::export_value, place,
            {linker_.constant(place, position), linker_.read(place, binding_of(body, name))}));
      }
    }
  }

  bool any_door_reaches_values() const {
    return std::ranges::any_of(generation_.bodies, [](const CheckedBody& body) {
      return std::ranges::any_of(body.recipe()->demands.doors, &Demands::Door::reaches_values);
    });
  }

  const Request& request_;
  const Generation& generation_;
  WeakSolver& solver_;
  program::CheckedUnit& unit_;
  Linker linker_;
  SiteWriter sites_;
  std::vector<Placement> placements_;
  std::vector<BindingId> inputs_;
  /// Both by file.
  std::vector<BindingId> loaders_;
  std::vector<Digest> keys_;
  std::map<std::string_view, std::int64_t> exported_;
  bool is_last_unit_ = request_.kind == UnitKind::script || request_.kind == UnitKind::command;
  /// Whether decoders may leave out what this unit cannot look at.
  bool skips_ = request_.optimise && is_last_unit_ && !any_door_reaches_values();
};

} // namespace

std::shared_ptr<const program::CheckedUnit> finalize(const Request& request,
                                                     const Generation& generation,
                                                     WeakSolver& solver,
                                                     const FittedExports& exports) {
  auto unit = std::make_shared<program::CheckedUnit>();
  Finalizer(request, generation, solver, *unit).run(exports);
  return unit;
}

} // namespace leat::check
