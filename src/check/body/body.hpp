// The state of one body query, and the services that every part of inference shares.
#pragma once

#include "check/body/choices.hpp"
#include "check/body/emitter.hpp"
#include "check/body/query.hpp"
#include "check/recipe.hpp"
#include "types/modes.hpp"
#include "types/store.hpp"

#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace leat::check {

using types::Form;
using types::Modes;
using types::Type;

/// The level of a top-level statement. An inner `let` never generalises its variables.
inline constexpr types::Level statement_level = 1;

struct Typed {
  NodeId node;
  Type type;
};

/// Code whose modes are not yet joined with its surroundings'.
struct Computation {
  Typed value;
  Modes modes;
  SyntaxId at;
};

/// What becomes of a statement's value.
enum class Usage : std::uint8_t {
  kept,
  dropped,
  /// It feeds a byte pipe.
  piped,
  /// It stands left of a pipe whose kind is not known yet.
  undecided,
};

using UsageId = Id<struct UsageTag>;

inline constexpr UsageId usage_kept{0};
inline constexpr UsageId usage_dropped{1};

struct Clause;

struct Flow {
  UsageId usage = usage_kept;
  /// Whether nothing follows it in its block.
  bool last = true;
  /// Set where the statement is the last thing that a clause does.
  const Clause* ends_clause = nullptr;
};

/// What asks for a type, for the message if it does not get it. One of the first three names it.
struct Need {
  std::string_view phrase;
  std::string_view word;
  SyntaxId by;
  /// Replaces the general hint.
  std::string_view hint;
  /// The use to blame for what a variable learns, if not the value's own place.
  SyntaxId use;
};

/// A result that was bound without a capture.
struct Watched {
  Type output;
  Type type;
  /// Where it was bound, and the use of the block that binds it.
  types::Origin binding;
  SyntaxId use;
};

struct Local {
  BindingId binding;
  Type type;
  /// Variables deeper than this are fresh at each use.
  types::Level generalised_at = UINT32_MAX;
  std::vector<Watched> watched;
};

/// A node whose code depends on how a type is solved.
struct OpenNode {
  NodeId node;
  Type type;
  Refinement refinement = Refinement::ground;
};

struct DoorCall {
  NodeId call;
  Type type;
  bool decodes = false;
  bool reaches_values = false;
  bool is_answer = false;
};

struct ImportedWeak {
  std::uint32_t import = 0;
  std::uint32_t node = 0;
  Type type;
  SyntaxId use;
};

struct Body {
  Body(const BodyQuery& body_query, types::Store& scratch);

  // Syntax.

  syntax::Kind kind(SyntaxId node) const { return tree[node].kind; }

  std::string_view text(SyntaxId node) const { return tree[node].text; }

  std::span<const SyntaxId> children(SyntaxId node) const { return tree.children(node); }

  SyntaxId child(SyntaxId node, std::size_t position) const { return tree.child(node, position); }

  Meaning meaning(SyntaxId node) const { return query.meanings[query.extent.anchor(node).index]; }

  std::string quoted(SyntaxId node) const;
  std::string spelling(SyntaxId node) const;

  // Types.

  Type fresh(types::Kind kind = {}, SyntaxId at = {});

  /// The type of the value written here.
  Type type(Form form, SyntaxId at, std::initializer_list<Type> parts = {});

  /// A type that the use written here asks for.
  Type demand(Form form, SyntaxId at, std::initializer_list<Type> parts = {});

  Type record_of(std::span<const types::RowField> fields, Type tail, SyntaxId at);
  Type map_of(Type element, SyntaxId at);
  Typed unit(SyntaxId at);

  /// A value of any type, in the place of something that was reported.
  Typed poison(SyntaxId at);

  types::Origin origin(SyntaxId at) const;
  types::Origin origin(const Provenance& foreign);
  Provenance provenance(types::Origin origin, bool imposed = false) const;

  /// Whether a label on the source would only repeat one on the node.
  bool overlaps(types::Origin source, SyntaxId at) const;

  /// Unifies, or reports a mismatch at the value. An exact record passes for one that stays open.
  bool expect(Type found, Type wanted, SyntaxId at, const Need& need);
  bool expect(Type found, types::Kind kind, SyntaxId at, const Need& need);

  /// The same for one more value of a place that holds several. Gives the type of them all.
  Type join(Type found, Type earlier, SyntaxId at, const Need& need);

  /// Unifies, or changes and reports nothing.
  bool fits(Type found, Type wanted, SyntaxId at);

  /// Gives the editor's probe its answer, if it asked about this node.
  void observe(SyntaxId node, Type type, bool door = false);

  // Modes.

  Modes quiet() const { return {mode_none, mode_none}; }

  Modes fresh_modes() { return {fresh(), fresh()}; }

  Modes both(Modes first, Modes second);

  /// Joins the modes with those of the code being inferred.
  void note(Modes other) { modes = both(modes, other); }

  /// Infers code apart from its surroundings' modes.
  template <typename Infer>
  Computation measure(SyntaxId at, const Infer& infer) {
    const Modes outer = std::exchange(modes, quiet());
    const Typed value = infer();
    return {value, std::exchange(modes, outer), at};
  }

  // Problems.

  /// The reference lasts until the next report.
  Problem& report(const ErrorCode& error, SyntaxId at, std::string message, std::string label,
                  std::string hint);
  void add_label(Problem& problem, SyntaxId at, std::string text) const;
  void add_label(Problem& problem, types::Origin at, std::string text) const;

  const BodyQuery& query;
  const syntax::Tree& tree;
  types::Store& store;
  Recipe recipe;
  Emitter code;
  Choices choices;
  std::vector<Problem> problems;

  types::Level level = statement_level;
  Type mode_none;
  Type mode_bytes;
  Modes modes;
  Table<UsageId, Usage> usages{{Usage::kept, Usage::dropped}};
  /// The innermost clause around the code being inferred.
  const Clause* clause = nullptr;
  /// Whether a block literal here has siblings in a list or a map, whose modes may differ.
  bool among_siblings = false;

  /// By the anchor of the name's pattern, one more than its position in `locals`.
  std::vector<std::uint32_t> local_at;
  std::vector<Local> locals;
  std::vector<Watched> watched;
  std::vector<OpenNode> open_nodes;
  /// The nodes that give the zero of a number type.
  std::vector<Typed> zeros;
  std::vector<DoorCall> doors;
  std::vector<ImportedWeak> imported_weak;
  /// An origin past the body's anchors counts in here.
  std::vector<Provenance> foreign_origins;

  Probe probe;
  /// The type that the recipe gives as its `value`.
  Type answer;
};

} // namespace leat::check
