// Inference, by kind of syntax. Each function gives a node's code and type, and joins its modes
// with the body's. An `expected` type only guides it; the caller still unifies.
#pragma once

#include "check/body/body.hpp"

#include <functional>
#include <optional>
#include <span>
#include <vector>

namespace leat::check {

// statements.cpp

Typed infer_statement(Body& body, SyntaxId node, Flow flow);

/// The `()` that a flow ends with when its last statement gives no value.
Typed infer_nothing(Body& body, SyntaxId at, Flow flow);

// bindings.cpp

void infer_let(Body& body, SyntaxId let, std::vector<NodeId>& statements, bool top_level);
void infer_group(Body& body, std::span<const SyntaxId> lets, std::vector<NodeId>& statements,
                 bool top_level);

/// The value of a `variable` or a `command_name`. If only one field of it is needed, the type may
/// leave out the others.
Typed infer_name(Body& body, SyntaxId node, std::string_view needed_field = {});

/// A fresh instance of an imported scheme.
Typed infer_import(Body& body, SyntaxId use, std::uint32_t import, std::string_view needed_field);

// sums.cpp

/// A `let` or a group: where its zeros and its statements begin, and the level around it.
struct ZeroScope {
  SyntaxId at;
  std::size_t first_zero = 0;
  std::size_t first_statement = 0;
  types::Level outer_level = types::weak_level;
};

/// Code that gives 0 or 0.0, as the type turns out.
NodeId zero_of(Body& body, Type number, SyntaxId at);

/// A name's value, or a module's record, once it has the zeros that it takes.
Typed with_zeros(Body& body, Typed value, SyntaxId at);

/// Keeps the scope from generalising a variable of these types whose zero it needs.
void hold_zeros(Body& body, ZeroScope scope, std::span<const Type> types);

/// Makes the names take such zeros at each use. If their values can be computed only once, it holds
/// the zeros instead.
void generalise_zeros(Body& body, ZeroScope scope, std::span<Local> names,
                      std::vector<NodeId>& statements);

// patterns.cpp

void bind_pattern(Body& body, SyntaxId pattern, Typed value, SyntaxId value_at,
                  std::vector<NodeId>& statements);

/// The binding that receives the argument; `statements` take it apart.
BindingId bind_parameter(Body& body, SyntaxId pattern, Type type, std::vector<NodeId>& statements);

BindingId bind_name(Body& body, SyntaxId name, Type type);
Local& local_named(Body& body, SyntaxId name);
Type infer_annotation(Body& body, SyntaxId node);

// values.cpp

bool is_value(syntax::Kind kind);
Typed infer_value(Body& body, SyntaxId node, Type expected = {});
Typed infer_block(Body& body, SyntaxId node, Type expected, UsageId usage);

/// Runs the block that `!` is put before.
Typed infer_forced(Body& body, SyntaxId force, Flow flow);

// words.cpp

/// Pieces that make one text.
Typed infer_joined(Body& body, SyntaxId node);

/// A value as text, where any scalar will do.
NodeId infer_scalar_text(Body& body, SyntaxId node, const Need& need);

// collections.cpp

Typed infer_list(Body& body, SyntaxId node, Type expected);
Typed infer_record(Body& body, SyntaxId node, Type expected);
Typed infer_map(Body& body, SyntaxId node, Type expected);

/// What lists of lists hold in the end. Any other type is its own answer.
Type innermost_element(Body& body, Type type);

// paths.cpp

Typed infer_index(Body& body, SyntaxId node);
Typed read_field(Body& body, Typed base, SyntaxId base_at, SyntaxId label, SyntaxId at,
                 bool optional = false);

// defaults.cpp

Typed infer_optional(Body& body, SyntaxId node);
Typed infer_defaulted(Body& body, SyntaxId node);

/// For a use that takes any value of the kind, as `float` and `/` do. If the node is a path with a
/// numeral for its default, this gives its value, and the numeral does not fix the place's type.
std::optional<Typed> infer_defaulted_number(Body& body, SyntaxId node, types::Kind kind);

// expressions.cpp

bool is_numeral(const Body& body, SyntaxId node);

/// A value inside `$[…]`, where an integer numeral may turn out to be a Float.
Typed infer_operand(Body& body, SyntaxId node, Type expected = {});
Typed infer_binary(Body& body, SyntaxId node);
Typed infer_unary(Body& body, SyntaxId node);

// captures.cpp

/// Whether code of this type and output is a command; unknown while its type is.
std::optional<bool> is_command(Body& body, Type type, Type output);

/// The result of a computation, as its user sees it.
struct Outcome {
  Type type;
  Type output;
};

/// A place that keeps a result. `capture` rewrites the code if it turns out to be a command's.
struct Keeper {
  SyntaxId at;
  UsageId usage = usage_kept;
  /// Whether anyone could be misled by a `()` there.
  bool watched = true;
  std::function<void()> capture;
};

Outcome keep_outcome(Body& body, Outcome source, Keeper keeper);

/// The computation's value, which for a command is its output.
Typed keep_value(Body& body, const Computation& computation, UsageId usage = usage_kept,
                 bool watched = true);

/// Makes code give its output in place of its `()`.
void capture_output(Body& body, NodeId node, SyntaxId at);

/// The type of alternatives of which one runs. A command's sibling that gives text captures it.
Type join_arms(Body& body, std::vector<Computation> arms, const Need& need);

/// Checks that nothing of use is lost with the value, and gives `()` in its place.
Typed discard(Body& body, Typed value, SyntaxId at);
void check_droppable(Body& body, Type type, SyntaxId at);

/// Reports the watched results since `first` that are commands, and forgets those that cannot be.
void review_watched(Body& body, std::size_t first);

// calls.cpp

struct Argument {
  SyntaxId syntax;
  /// Set if it was inferred already.
  std::optional<Typed> value;
  bool in_expression = false;
};

/// The left side of a pipe, which the right side may take as its last argument.
class Feed {
public:
  virtual ~Feed() = default;

  /// Whether something of this type, on the right, takes the value.
  virtual bool suits(Type right) = 0;
  virtual Argument take(Type wanted) = 0;
  virtual bool taken() const = 0;
};

struct Call {
  SyntaxId at;
  SyntaxId head;
  std::vector<Argument> arguments;
  Flow flow;
  Feed* feed = nullptr;
  /// Written `f(…)`.
  bool parenthesised = false;
  /// Whether it stands for a block that makes the call, even if no argument is missing.
  bool expands = false;
};

/// A `call` of `use` with a literal path. Its record may still need its zeros.
Typed load_module(Body& body, SyntaxId call);

/// A `call` that does not start a program, or an `application`.
Typed infer_call(Body& body, SyntaxId node, Flow flow, Feed* feed = nullptr);
Typed infer_argument(Body& body, const Argument& argument, Type expected,
                     UsageId usage = usage_kept);

/// Applies a value to the call's arguments, or with none, runs it if it is a block.
Typed call_value(Body& body, Typed callee, Call call);

struct Parameter {
  Type type;
  UsageId usage = usage_kept;
  /// Its type is a variable that nothing else shares, and that admits any number.
  bool takes_any_number = false;
};

/// Block literals go last, so that the other arguments tell them their parameters' types.
std::vector<NodeId> pass_arguments(Body& body, const Call& call,
                                   std::span<const Parameter> parameters, const Need& need);

/// What becomes of a callback's result: if the callee just hands it on, the same as of the call's.
UsageId callback_usage(Body& body, Type callback, Type call_result, UsageId call_usage);

/// Calls something that needs exactly `arity` arguments at once. With fewer, the result is a
/// block that takes the rest.
Typed saturate(Body& body, Call call, std::size_t arity,
               const std::function<Typed(const Call&)>& complete);

// builtin_calls.cpp

Typed call_builtin(Body& body, program::BuiltinId builtin, Call call);
Typed builtin_as_value(Body& body, program::BuiltinId builtin, SyntaxId at);

/// The builtin that a `call` starts with, if it does.
const program::BuiltinSignature* called_builtin(const Body& body, SyntaxId node);

// command_handlers.cpp

void check_handlers(Body& body, Type options, SyntaxId at);

// words.cpp and updates.cpp, for calls

/// A program's or `echo`'s arguments, with their braces, stars and spreads expanded.
void infer_words(Body& body, std::span<const Argument> words, types::Kind kind, SyntaxId head,
                 std::vector<NodeId>& operands);
Typed infer_update(Body& body, const Call& call);

// control.cpp

Typed infer_conditional(Body& body, SyntaxId node, Flow flow);
Typed infer_case(Body& body, SyntaxId node, Flow flow);

// fallbacks.cpp

/// The type of a value that stands in for another. It admits what the other may hold besides.
Type fallback_type(Body& body, Type type, SyntaxId at);

Typed infer_fallback(Body& body, SyntaxId node, Flow flow);
Typed infer_conjunction(Body& body, SyntaxId node, Flow flow);
Typed infer_try(Body& body, const Call& call);

// pipelines.cpp

bool starts_program(const Body& body, SyntaxId node);
Typed infer_pipeline(Body& body, SyntaxId at, std::span<const SyntaxId> stages, Flow flow);

// effects.cpp

Typed infer_handle(Body& body, SyntaxId node, Flow flow);
Typed infer_resume(Body& body, SyntaxId node, Flow flow);
Typed infer_handler_parameter(Body& body, SyntaxId node);

/// Whether a flow that ends here without `resume` ends its `handle`.
bool ends_handle(Flow flow);
Typed end_handle(Body& body, Typed value, SyntaxId at, Flow flow);

// members.cpp

/// `base.label`: an operation or a field. With a call, it is called too.
Typed infer_member(Body& body, Typed base, SyntaxId base_at, SyntaxId label, SyntaxId at,
                   std::optional<Call> call);

/// An operation's parameters and then its result. What its type leaves open is decided by whoever
/// makes the value, so the receiving side admits it, as a door would.
class OperationType {
public:
  OperationType(Body& body, const Operation& operation, bool in_clause, SyntaxId at);

  Type parameter(std::size_t position) const { return parts_[position]; }

  Type result() const { return parts_.back(); }

  bool admits(std::size_t part) const { return open_[part]; }

  NodeId receive(NodeId value, std::size_t part);

private:
  Body& body_;
  SyntaxId at_;
  std::vector<Type> parts_;
  std::vector<bool> open_;
};

void report_unknown_operation(Body& body, const Effect& effect, SyntaxId label);

} // namespace leat::check
