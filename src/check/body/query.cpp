#include "check/body/query.hpp"

#include "check/body/infer.hpp"
#include "check/error_codes.hpp"
#include "types/graph.hpp"

namespace leat::check {
namespace {

using syntax::Kind;

/// Turns the solved store into the parts of a recipe.
class RecipeWriter {
public:
  explicit RecipeWriter(Body& body) : body_(body), shared_(body.store) {}

  void write(std::span<const SyntaxId> names) {
    Recipe& recipe = body_.recipe;
    for (const SyntaxId name : names) {
      if (body_.local_at[body_.query.extent.anchor(name).index] != 0) {
        const Local& local = local_named(body_, name);
        recipe.exports.push_back(
            {body_.query.extent.anchor(name), local.binding, signature_of(local.type)});
      }
    }
    if (body_.answer) {
      recipe.value = signature_of(body_.answer);
    }
    write_demands(recipe.demands);
  }

private:
  std::vector<Provenance> provenance_of(const types::Freezer& frozen) {
    std::vector<Provenance> provenance;
    provenance.reserve(frozen.sources().size());
    for (const Type source : frozen.sources()) {
      const types::Cell& cell = body_.store[source];
      provenance.push_back(body_.provenance(cell.origin, cell.imposed));
    }
    return provenance;
  }

  Signature signature_of(Type type) {
    types::Freezer frozen(body_.store);
    frozen.add(type);
    std::vector<Provenance> bindings;
    for (const Watched& watched : body_.watched) {
      const auto is_shown = [&](Type part) {
        return !body_.store.is_variable(part) || frozen.reaches(part);
      };
      const bool is_either = types::may_carry_bytes(body_.store, watched.output);
      if (is_shown(watched.type) && (is_either || is_shown(watched.output))) {
        frozen.add({.output = frozen.add(watched.output), .type = frozen.add(watched.type)});
        bindings.push_back(body_.provenance(watched.binding, true));
      }
    }
    Signature signature{.scheme = frozen.finish(), .provenance = provenance_of(frozen)};
    signature.provenance.insert(signature.provenance.end(), bindings.begin(), bindings.end());
    signature.digest = digest_of(signature.scheme);
    for (std::size_t node = 0; node < signature.scheme.nodes.size(); ++node) {
      if (signature.scheme.nodes[node].weak) {
        signature.weak_nodes.resize(signature.scheme.nodes.size());
        signature.weak_nodes[node] = shared_.add(frozen.sources()[node]);
      }
    }
    return signature;
  }

  void write_demands(Demands& demands) {
    for (const ImportedWeak& weak : body_.imported_weak) {
      demands.on_imports.push_back(
          {weak.import, weak.node, shared_.add(weak.type), body_.query.extent.anchor(weak.use)});
    }
    for (const DoorCall& door : body_.doors) {
      demands.doors.push_back({body_.code.original(door.call), shared_.add(door.type),
                               door.reaches_values, door.is_answer});
    }
    for (const OpenNode& open : body_.open_nodes) {
      const NodeId node = body_.code.original(open.node);
      if (body_.store.is_weak(open.type)) {
        demands.open.push_back({node, shared_.add(open.type), open.refinement});
      } else {
        refine(body_.recipe.code, node, open.refinement, body_.store.form(open.type));
      }
    }
    demands.provenance = provenance_of(shared_);
    demands.graph = shared_.finish();
  }

  Body& body_;
  types::Freezer shared_;
};

/// A numeral tied to a weak variable waits for finalization, where earlier statements count too.
void default_numerals(Body& body) {
  for (const OpenNode& open : body.open_nodes) {
    if (open.refinement == Refinement::numeral && body.store.is_variable(open.type) &&
        !body.store.is_weak(open.type)) {
      default_numeral(body.store, open.type);
    }
  }
}

void infer_top_level(Body& body, std::vector<SyntaxId>& names) {
  std::vector<SyntaxId> roots;
  for (const Extent::Statement& statement : body.query.extent.statements()) {
    roots.push_back(statement.root);
    if (body.kind(statement.root) == Kind::let) {
      collect_names(body.tree, body.child(statement.root, 0), names);
    }
  }
  std::vector<NodeId>& statements = body.recipe.statements;
  if (body.query.role == BodyRole::group) {
    infer_group(body, roots, statements, true);
  } else if (body.kind(roots[0]) == Kind::let) {
    infer_let(body, roots[0], statements, true);
  } else if (body.query.role != BodyRole::shown) {
    const Flow flow{usage_dropped, body.query.role == BodyRole::last};
    statements.push_back(infer_statement(body, roots[0], flow).node);
  } else {
    const Typed value = infer_statement(body, roots[0], {});
    statements.push_back(value.node);
    if (called_builtin(body, roots[0]) != nullptr && body.children(roots[0]).size() > 1 &&
        body.store.form(value.type) == Form::function) {
      // Showing the rest of an unfinished command, `alias ll='ls -l'`, would pass for success.
      check_droppable(body, value.type, roots[0]);
    }
    body.choices.settle_all();
    body.fits(value.type, body.fresh(types::shown_kind), roots[0]);
    body.answer = body.probe.node ? body.answer : value.type;
  }
}

/// The whole body is generalised, so this waits until its last choice is made.
void settle_zeros(Body& body, std::span<const SyntaxId> names) {
  const ZeroScope scope{.at = body.query.extent.statements().front().root};
  if (body.zeros.empty() || !body.problems.empty()) {
    return;
  }
  if (!names.empty()) {
    // One `let` or group binds its names one after the other.
    const std::span<Local> locals(&local_named(body, names.front()), names.size());
    generalise_zeros(body, scope, locals, body.recipe.statements);
  } else if (body.answer && !body.probe.node) {
    hold_zeros(body, scope, {&body.answer, 1});
  }
}

void run_query(Body& body) {
  try {
    std::vector<SyntaxId> names;
    infer_top_level(body, names);
    body.choices.settle_all();
    default_numerals(body);
    review_watched(body, 0);
    settle_zeros(body, names);
    RecipeWriter(body).write(names);
  } catch (const types::TooLarge&) {
    body.recipe = {};
    body.report(errors::type_too_large, body.query.extent.statements().front().root,
                "a type in this statement is too large", "its type grows past the limit",
                "a type that doubles at each step soon does; keep such values in a list, whose "
                "elements share one type");
  }
}

} // namespace

Verdict check_body(const BodyQuery& query, types::Store& store) {
  Body body(query, store);
  run_query(body);
  if (body.problems.empty()) {
    return std::move(body.recipe);
  }
  return Rejection{std::move(body.problems)};
}

Recipe probe_body(const BodyQuery& query, types::Store& store, Probe probe) {
  Body body(query, store);
  body.probe = probe;
  run_query(body);
  return std::move(body.recipe);
}

} // namespace leat::check
