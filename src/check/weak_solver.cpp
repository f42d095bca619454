#include "check/weak_solver.hpp"

#include "check/error_codes.hpp"
#include "check/integrity.hpp"
#include "check/mismatch.hpp"
#include "check/wording.hpp"
#include "types/graph.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace leat::check {
namespace {

using types::Type;

/// Any level but the weak one.
constexpr types::Level generic_level = 1;

/// Each probe adds to the store, which is solved afresh after this many.
constexpr std::size_t most_probes = 256;

std::vector<Type> take_all(types::Thawer& thawer, std::size_t count) {
  std::vector<Type> types;
  types.reserve(count);
  for (std::uint32_t node = 0; node < count; ++node) {
    types.push_back(thawer.take(node));
  }
  return types;
}

bool splices_record(types::Store& store, Type record, Type scalar) {
  return store.form(record) == types::Form::record && store.is_variable(scalar) &&
         store[scalar].kind.heads == types::scalar_kind.heads;
}

/// Which nodes of the demands are tails that only one record holds, and nothing else names.
std::vector<bool> unshared_tails(const Recipe& recipe) {
  const std::vector<types::SchemeNode>& nodes = recipe.demands.graph.nodes;
  std::vector<std::uint32_t> mentions(nodes.size());
  const auto mention = [&](std::uint32_t node) { ++mentions[node]; };
  for (const types::SchemeNode& node : nodes) {
    std::ranges::for_each(node.parts, mention);
  }
  std::ranges::for_each(recipe.demands.on_imports, mention, &Demands::OnImport::demand);
  for (const Export& exported : recipe.exports) {
    std::ranges::for_each(exported.signature.weak_nodes, mention);
  }
  if (recipe.value) {
    std::ranges::for_each(recipe.value->weak_nodes, mention);
  }
  std::vector<bool> unshared(nodes.size());
  for (const types::SchemeNode& node : nodes) {
    if (node.form == types::Form::record) {
      std::uint32_t row = node.parts[0];
      while (mentions[row] == 1 && nodes[row].form == types::Form::field) {
        row = nodes[row].parts[2];
      }
      unshared[row] = mentions[row] == 1 && nodes[row].form == types::Form::variable;
    }
  }
  return unshared;
}

} // namespace

WeakSolver::WeakSolver(const Generation& generation) : generation_(generation) {
  start_afresh();
}

void WeakSolver::start_afresh() {
  store_.clear();
  sources_.items.clear();
  demanded_.assign(generation_.bodies.size(), {});
  inputs_.clear();
  probes_.clear();
  for (const SessionInput& input : generation_.inputs) {
    types::Thawer thawer(store_, input.scheme, generic_level);
    inputs_.push_back(take_all(thawer, input.scheme.nodes.size()));
  }
}

void WeakSolver::solve(std::vector<Diagnostic>& diagnostics) {
  for (BodyId body(0); body.index < generation_.bodies.size(); ++body.index) {
    const Recipe* recipe = generation_.bodies[body].recipe();
    if (recipe != nullptr && !recipe->demands.graph.nodes.empty()) {
      demanded_[body.index] = replay(body, *recipe, &diagnostics);
    }
  }
}

std::vector<Type> WeakSolver::replay(BodyId body, const Recipe& recipe,
                                     std::vector<Diagnostic>* diagnostics) {
  const Demands& demands = recipe.demands;
  const std::vector<bool> unshared = unshared_tails(recipe);
  types::Thawer thawer(
      store_, demands.graph, types::weak_level, [&](std::uint32_t node, types::Cell& cell) {
        cell.unshared = unshared[node];
        if (cell.form == types::Form::variable && !demands.graph.nodes[node].weak) {
          cell.level = generic_level;
        }
        const Provenance& provenance = demands.provenance[node];
        if (provenance.anchor) {
          cell.origin = sources_.add({body, provenance});
          cell.imposed = provenance.imposed;
        }
        return Type{};
      });
  std::vector<Type> demanded = take_all(thawer, demands.graph.nodes.size());

  for (const Demands::OnImport& demand : demands.on_imports) {
    const Type shared =
        weak_variable(generation_.bodies[body].imports[demand.import], demand.weak_node);
    const types::Origin use = sources_.add({body, {.anchor = demand.use, .imposed = true}});
    const auto agreed = types::unify(store_, shared, demanded[demand.demand], use);
    if (!agreed && diagnostics != nullptr) {
      diagnostics->push_back(conflict(body, demand.use, agreed.error()));
    }
  }
  for (const Demands::Open& open : demands.open) {
    if (open.refinement == Refinement::numeral && store_.is_variable(demanded[open.type])) {
      default_numeral(store_, demanded[open.type]);
    }
  }
  return demanded;
}

Type WeakSolver::weak_variable(const Import& import, std::uint32_t node) const {
  if (import.provider == Provider::session) {
    return inputs_[import.index][node];
  }
  const auto source = generation_.source_of(import, node);
  if (!source) {
    throw IntegrityFailure("a weak variable belongs to no body");
  }
  return demanded(source->body, source->signature->weak_nodes[source->part]);
}

Diagnostic WeakSolver::conflict(BodyId body, Anchor use, const types::Mismatch& mismatch) {
  const CheckedBody& checked = generation_.bodies[body];
  const std::string name = quoted(generation_.file(checked.file).tree, checked.extent.node(use));
  Explanation explanation =
      explain(store_, mismatch, {"this use", name, mismatch.found, mismatch.wanted});
  Diagnostic diagnostic{.code = std::string(explanation.code->id),
                        .message = std::move(explanation.message),
                        .hint = std::move(explanation.hint)};
  if (mismatch.clash == types::Clash::types) {
    const std::string earlier = a_type(store_, mismatch.found);
    const std::string later = a_type(store_, mismatch.wanted);
    diagnostic.code = errors::conflicting_uses.id;
    diagnostic.message = fmt::format("one decoded value{} is used both as {} and as {}",
                                     within_path(mismatch), earlier, later);
    diagnostic.hint = "all uses of a door's result share one type: convert at one use (`float`, "
                      "`int`, a splice), or let `admit $v` check the value anew for it";
    if (splices_record(store_, mismatch.found, mismatch.wanted) ||
        splices_record(store_, mismatch.wanted, mismatch.found)) {
      diagnostic.hint = record_splice_hint;
    }
    explanation.sources = {{store_[mismatch.wanted].origin, "used as " + later},
                           {store_[mismatch.found].origin, "used as " + earlier}};
  }
  const program::Place here = generation_.place(body, use);
  const Span statement = generation_.place(body, Anchor(checked.extent.size() - 1)).span;
  const program::Place first =
      explanation.sources.empty() ? here : use_of(explanation.sources[0].first);
  if (first.file != here.file || first.span.begin < statement.begin ||
      first.span.end > statement.end) {
    add_distinct_label(diagnostic, generation_.locate(here),
                       "this use disagrees with an earlier one");
  }
  for (auto& [origin, text] : explanation.sources) {
    add_distinct_label(diagnostic, generation_.locate(use_of(origin)), std::move(text));
  }
  return diagnostic;
}

Type WeakSolver::instance(const Import& import) {
  const types::Scheme& scheme = generation_.scheme_of(import);
  return types::Thawer(store_, scheme, generic_level,
                       [&](std::uint32_t node, types::Cell& cell) {
                         if (const auto source = generation_.source_of(import, node)) {
                           cell.origin = sources_.add(
                               {source->body, source->signature->provenance[source->part]});
                         }
                         return scheme.nodes[node].weak ? weak_variable(import, node) : Type{};
                       })
      .take();
}

bool WeakSolver::refines_input(std::size_t input) {
  const std::vector<types::SchemeNode>& nodes = generation_.inputs[input].scheme.nodes;
  for (std::size_t node = 0; node < nodes.size(); ++node) {
    const types::Cell& now = store_[inputs_[input][node]];
    // Numbers that were ordered among themselves may now meet text that was.
    const bool is_ordered = now.kind.heads == types::comparable_kind.heads;
    if (nodes[node].weak && (now.form != types::Form::variable || is_ordered ||
                             now.kind.heads != nodes[node].kind.heads)) {
      return true;
    }
  }
  return false;
}

types::Scheme WeakSolver::solved_with(const Signature& signature,
                                      const std::vector<Type>& demanded) {
  if (signature.weak_nodes.empty()) {
    return signature.scheme;
  }
  types::Thawer thawer(
      store_, signature.scheme, generic_level, [&](std::uint32_t node, types::Cell&) {
        return signature.scheme.nodes[node].weak ? demanded[signature.weak_nodes[node]] : Type{};
      });
  types::Freezer frozen(store_);
  frozen.add(thawer.take());
  for (const types::BoundResult& bound : signature.scheme.bound_results) {
    const std::uint32_t output = frozen.add(thawer.take(bound.output));
    frozen.add({.output = output, .type = frozen.add(thawer.take(bound.type))});
  }
  return frozen.finish();
}

types::Scheme WeakSolver::solved(BodyId body, const Signature& signature) {
  return solved_with(signature, demanded_[body.index]);
}

// The probe's doors are new variables. Joining them to the body's own gives them what other bodies
// asked of those.
types::Scheme WeakSolver::solved_probe(BodyId body, Recipe probe) {
  if (!probe.value || probe.value->weak_nodes.empty()) {
    return probe.value ? probe.value->scheme : types::Scheme{};
  }
  if (probes_.size() == most_probes) {
    std::vector<Diagnostic> already_reported;
    start_afresh();
    solve(already_reported);
  }
  const Recipe& kept = probes_.emplace_back(std::move(probe));
  const std::vector<Type> types = replay(body, kept, nullptr);
  if (const Recipe* recipe = generation_.bodies[body].recipe()) {
    for (std::size_t at = 0; at < recipe->demands.doors.size(); ++at) {
      std::ignore = types::unify(store_, demanded(body, recipe->demands.doors[at].type),
                                 types[kept.demands.doors.at(at).type], {});
    }
  }
  return solved_with(kept.value.value_or(Signature{}), types);
}

program::Place WeakSolver::use_of(types::Origin origin) const {
  return origin ? generation_.place(sources_[origin].body, sources_[origin].provenance, true)
                : program::Place{};
}

} // namespace leat::check
