// What a body query returns: a recipe or a rejection, with body-local ids and no positions.
#pragma once

#include "base/diagnostic.hpp"
#include "check/digest.hpp"
#include "program/program.hpp"
#include "types/scheme.hpp"
#include "types/store.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace leat::check {

/// A syntax node, counted from the body's first.
using Anchor = Id<struct AnchorTag>;

/// Where part of a type came from. For a part of an imported scheme it is wherever the import says
/// that part came from, which can change without this body changing; `anchor` is then the use.
struct Provenance {
  static constexpr std::uint32_t local = UINT32_MAX;

  Anchor anchor;
  std::uint32_t import = local;
  /// A node of the import's scheme, or past those, one of its bound results.
  std::uint32_t part = 0;
  /// Whether it is a use that asks for the type, rather than a value that has it.
  bool imposed = false;
};

/// A type that the body shows to others.
struct Signature {
  types::Scheme scheme;
  Digest digest;
  /// For each node of the scheme, and then for each bound result.
  std::vector<Provenance> provenance;
  /// For each weak node of the scheme, its node in `Demands::graph`. Empty if there is none.
  std::vector<std::uint32_t> weak_nodes;
};

struct Export {
  Anchor name;
  program::BindingId binding;
  Signature signature;
};

/// How a solved type changes a node.
enum class Refinement : std::uint8_t {
  /// It gives the node's ground.
  ground,
  /// The node is an integer numeral, which is a Float if the type is, and otherwise fixes it as
  /// Int.
  numeral,
  /// The node is a 0, which is a Float if the type is, and fixes nothing.
  zero,
  /// The node orders a value of the type against a numeral.
  ordering,
};

/// What the body asks of weak variables. Only finalization solves them.
struct Demands {
  struct OnImport {
    std::uint32_t import = 0;
    std::uint32_t weak_node = 0;
    std::uint32_t demand = 0;
    Anchor use;
  };

  struct Door {
    program::NodeId call;
    std::uint32_t type = 0;
    /// It may hand back a value that came in by another door.
    bool reaches_values = false;
    /// It takes the value of this script's own code, run elsewhere.
    bool is_answer = false;
  };

  struct Open {
    program::NodeId node;
    std::uint32_t type = 0;
    Refinement refinement = Refinement::ground;
  };

  types::Scheme graph;
  std::vector<Provenance> provenance;
  std::vector<OnImport> on_imports;
  std::vector<Door> doors;
  std::vector<Open> open;
};

struct Recipe {
  /// Its first bindings are the imports, in order. It has no sites and no entry.
  program::Program code;
  std::vector<Anchor> node_anchors;
  std::vector<Anchor> binding_anchors;
  /// To be put into the file's sequence.
  std::vector<program::NodeId> statements;
  std::vector<Export> exports;
  /// Of a last statement whose value is shown, or of the node that an editor asked about.
  std::optional<Signature> value;
  Demands demands;
};

struct ProblemLabel {
  Provenance place;
  std::string text;
};

/// A diagnostic without positions.
struct Problem {
  const ErrorCode* code = nullptr;
  std::string message;
  std::vector<ProblemLabel> labels;
  std::string hint;
  std::string fix;
};

struct Rejection {
  std::vector<Problem> problems;
};

using Verdict = std::variant<Recipe, Rejection>;

program::NodeId append_node(program::Program& code, program::Op op,
                            std::span<const program::NodeId> operands, std::uint32_t datum);

/// Makes an Int of a numeral's type that nothing else has decided.
void default_numeral(types::Store& store, types::Type variable);

/// Applies what a node's type turned out to be.
void refine(program::Program& code, program::NodeId node, Refinement refinement, types::Form form);

} // namespace leat::check
