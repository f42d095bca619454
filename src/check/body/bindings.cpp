// `let`, groups of named blocks, and the uses of what they bind.
#include "check/body/infer.hpp"
#include "check/builtin_type.hpp"
#include "check/zeros.hpp"
#include "types/graph.hpp"

#include <algorithm>

namespace leat::check {
namespace {

using syntax::Kind;

/// An inner `let` works one level deeper, and generalises what stays there. A top-level one needs
/// no level of its own, since its whole body is generalised.
class LetScope {
public:
  LetScope(Body& body, SyntaxId at, std::vector<NodeId>& statements, bool top_level)
      : body_(body), statements_(statements), top_level_(top_level),
        zeros_{at, body.zeros.size(), statements.size(), body.level},
        first_choice_(body.choices.mark()), first_watched_(body.watched.size()),
        first_local_(body.locals.size()) {
    body.level += top_level ? 0 : 1;
  }

  /// The `let`'s own names are bound from here on.
  void begin_names() { first_local_ = body_.locals.size(); }

  void generalise(std::size_t name_count) {
    if (top_level_) {
      return;
    }
    body_.choices.leave_let(first_choice_, body_.store, body_.level - 1);
    review_watched(body_, first_watched_);
    --body_.level;
    const std::span<Local> names = std::span(body_.locals).subspan(first_local_, name_count);
    if (body_.zeros.size() > zeros_.first_zero) {
      generalise_zeros(body_, zeros_, names, statements_);
    }
    for (Local& local : names) {
      local.generalised_at = body_.level;
      local.watched.assign(body_.watched.begin() + static_cast<std::ptrdiff_t>(first_watched_),
                           body_.watched.end());
    }
  }

  std::size_t names_bound() const { return body_.locals.size() - first_local_; }

private:
  Body& body_;
  std::vector<NodeId>& statements_;
  bool top_level_;
  ZeroScope zeros_;
  std::size_t first_choice_;
  std::size_t first_watched_;
  std::size_t first_local_;
};

/// What is known of a named block before its body is: how many parameters it has.
Type block_outline(Body& body, SyntaxId let) {
  const SyntaxId pattern = body.child(let, 0);
  const SyntaxId block = body.child(let, 1);
  std::vector<Type> parameters(body.children(body.child(block, 0)).size());
  std::ranges::generate(parameters, [&] { return body.fresh(); });
  const Modes modes = body.fresh_modes();
  const Type outline = block_type(body.store, parameters, modes, body.fresh(), body.origin(block));
  if (body.kind(pattern) == Kind::typed_pattern) {
    body.expect(outline, infer_annotation(body, body.child(pattern, 1)), block,
                {.phrase = "the annotation"});
  }
  return outline;
}

/// `[]` and `[:]` are also the empty record, where an annotation asks for one.
Typed infer_empty(Body& body, SyntaxId literal, SyntaxId annotation) {
  const std::size_t problems_before = body.problems.size();
  const Type wanted = infer_annotation(body, annotation);
  // Binding the pattern reads the annotation again, and reports what is wrong with it.
  body.problems.resize(problems_before);
  const bool is_record = body.store.form(wanted) == Form::record && !body.store.map_element(wanted);
  return is_record && body.kind(literal) == Kind::list ? infer_record(body, literal, {})
                                                       : infer_value(body, literal, wanted);
}

Typed infer_local(Body& body, SyntaxId use, Anchor name) {
  const std::uint32_t position = body.local_at[name.index];
  if (position == 0) {
    // Its `let` comes too late, which was reported.
    return body.poison(use);
  }
  const Local& local = body.locals[position - 1];
  types::Instantiator instance(body.store, local.generalised_at, body.level);
  const Type type = instance.copy(local.type);
  for (const Watched& watched : local.watched) {
    if (instance.reached(watched.type) && instance.reached(watched.output)) {
      body.watched.push_back(
          {instance.copy(watched.output), instance.copy(watched.type), watched.binding, use});
    }
  }
  return {body.code.read(use, local.binding), type};
}

Typed infer_context(Body& body, SyntaxId use, program::Primitive primitive) {
  Type type = body.type(Form::string, use);
  if (primitive == program::Primitive::arguments) {
    type = body.type(Form::list, use, {type});
  } else if (primitive == program::Primitive::environment) {
    type = body.map_of(type, use);
  }
  return {body.code.primitive(primitive, use), type};
}

Typed infer_meaning(Body& body, SyntaxId node, std::string_view needed_field) {
  const Meaning meaning = body.meaning(node);
  switch (meaning.sense) {
  case Sense::binding:
    return infer_local(body, node, Anchor(meaning.index));
  case Sense::import:
    return infer_import(body, node, meaning.index, needed_field);
  case Sense::builtin:
    return builtin_as_value(body, program::BuiltinId(meaning.index), node);
  case Sense::context:
    return infer_context(body, node, static_cast<program::Primitive>(meaning.index));
  case Sense::handler_parameter:
    return infer_handler_parameter(body, node);
  case Sense::none:
  case Sense::session:
  case Sense::program:
  case Sense::module:
    break;
  }
  return body.poison(node);
}

} // namespace

void infer_let(Body& body, SyntaxId let, std::vector<NodeId>& statements, bool top_level) {
  const SyntaxId pattern = body.child(let, 0);
  const SyntaxId given = body.child(let, 1);
  LetScope scope(body, let, statements, top_level);
  const Computation computation = body.measure(given, [&] {
    const bool is_collection = body.kind(given) == Kind::list || body.kind(given) == Kind::map;
    if (is_collection && body.children(given).empty() &&
        body.kind(pattern) == Kind::typed_pattern) {
      return infer_empty(body, given, body.child(pattern, 1));
    }
    // The module's names take their zeros when they are read through this one.
    const bool names_module = body.kind(pattern) == Kind::name_pattern &&
                              body.kind(given) == Kind::call &&
                              body.meaning(given).sense == Sense::import;
    return names_module ? load_module(body, given) : infer_statement(body, given, {});
  });
  const bool is_named = body.kind(pattern) != Kind::wildcard_pattern;
  const Typed value = keep_value(body, computation, usage_kept, is_named);
  scope.begin_names();
  bind_pattern(body, pattern, value, given, statements);
  scope.generalise(scope.names_bound());
}

void infer_group(Body& body, std::span<const SyntaxId> lets, std::vector<NodeId>& statements,
                 bool top_level) {
  LetScope scope(body, lets.front(), statements, top_level);
  for (const SyntaxId let : lets) {
    bind_name(body, block_name(body.tree, let), block_outline(body, let));
  }
  std::vector<NodeId> closures;
  for (const SyntaxId let : lets) {
    const SyntaxId name = block_name(body.tree, let);
    const SyntaxId block = body.child(let, 1);
    const Type outline = local_named(body, name).type;
    const Typed closure = infer_block(body, block, outline, usage_kept);
    const bool is_annotated = body.kind(body.child(let, 0)) == Kind::typed_pattern;
    body.expect(closure.type, outline, block,
                {.phrase = is_annotated ? "the annotation" : "a recursive call"});
    body.code.function_of(closure.node).self = local_named(body, name).binding;
    closures.push_back(closure.node);
  }
  statements.push_back(body.code.add(Op::bind_group, lets.front(), closures));
  scope.generalise(lets.size());
}

Typed infer_name(Body& body, SyntaxId node, std::string_view needed_field) {
  const Typed value =
      with_zeros(body, infer_meaning(body, node, body.probe.node ? "" : needed_field), node);
  body.observe(node, value.type);
  return value;
}

Typed infer_import(Body& body, SyntaxId use, std::uint32_t import, std::string_view needed_field) {
  const types::Scheme& scheme = *body.query.imports[import];
  const auto origin_of = [&](std::size_t part) {
    return body.origin({.anchor = body.query.extent.anchor(use),
                        .import = import,
                        .part = static_cast<std::uint32_t>(part),
                        .imposed = true});
  };
  types::Thawer instance(
      body.store, scheme, body.level, [&](std::uint32_t node, types::Cell& cell) {
        cell.origin = origin_of(node);
        cell.imposed = true;
        if (!scheme.nodes[node].weak) {
          return Type{};
        }
        auto known = std::ranges::find_if(body.imported_weak, [&](const ImportedWeak& weak) {
          return weak.import == import && weak.node == node;
        });
        if (known == body.imported_weak.end()) {
          known = body.imported_weak.insert(known, {import, node, body.store.add(cell), use});
        }
        return known->type;
      });

  // A module can be large, and most uses read one name of it.
  Type type;
  if (const auto field = body.query.frozen_fields.find(scheme, needed_field)) {
    const types::RowField only{needed_field, body.store.make(Form::present), instance.take(*field)};
    type = body.store.make(Form::record, {body.store.extend({&only, 1}, body.fresh())},
                           body.origin(use),
                           takes_zeros(body.store, only.type) ? types::takes_zero : "");
  } else {
    type = instance.take();
  }
  for (std::size_t at = 0; at < scheme.bound_results.size(); ++at) {
    const types::BoundResult& bound = scheme.bound_results[at];
    if (instance.reached(bound.type) || instance.reached(bound.output)) {
      body.watched.push_back({instance.take(bound.output), instance.take(bound.type),
                              origin_of(scheme.nodes.size() + at), use});
    }
  }
  return {body.code.read(use, BindingId(import)), type};
}

} // namespace leat::check
