// The one place where bodies meet: replays their demands on weak variables, in canonical order.
#pragma once

#include "check/generation.hpp"
#include "types/store.hpp"
#include "types/unify.hpp"

#include <optional>
#include <vector>

namespace leat::check {

class WeakSolver {
public:
  explicit WeakSolver(const Generation& generation);

  /// Replays every accepted body, and reports the uses that disagree.
  void solve(std::vector<Diagnostic>& diagnostics);

  /// The solved type of a node of a body's demands.
  types::Type demanded(BodyId body, std::uint32_t node) const {
    return demanded_[body.index][node];
  }

  /// A fresh instance of an import's scheme, with its weak variables as they were solved.
  types::Type instance(const Import& import);

  /// The type of one of an earlier unit's bindings. Its weak variables are this unit's to solve.
  types::Type input_type(std::size_t input) const { return inputs_[input].front(); }

  /// Whether this unit asks more of that binding than the earlier one did.
  bool refines_input(std::size_t input);

  /// The signature's scheme, with its weak variables as they were solved.
  types::Scheme solved(BodyId body, const Signature& signature);

  /// The same for the `value` of an editor's probe of a body.
  types::Scheme solved_probe(BodyId body, Recipe probe);

  /// The use that imposed a part of a type.
  program::Place use_of(types::Origin origin) const;

  types::Store& store() { return store_; }

private:
  struct Source {
    BodyId body;
    Provenance provenance;
  };

  void start_afresh();
  std::vector<types::Type> replay(BodyId body, const Recipe& recipe,
                                  std::vector<Diagnostic>* diagnostics);
  types::Type weak_variable(const Import& import, std::uint32_t node) const;
  types::Scheme solved_with(const Signature& signature, const std::vector<types::Type>& demanded);
  Diagnostic conflict(BodyId body, Anchor use, const types::Mismatch& mismatch);

  const Generation& generation_;
  types::Store store_;
  Table<types::Origin, Source> sources_;
  /// By body, and then by node of its demands.
  std::vector<std::vector<types::Type>> demanded_;
  /// By input, and then by node of its scheme.
  std::vector<std::vector<types::Type>> inputs_;
  /// The store's labels point into these.
  std::deque<Recipe> probes_;
};

} // namespace leat::check
