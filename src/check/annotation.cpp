#include "check/annotation.hpp"

#include "base/native_stack.hpp"
#include "base/text.hpp"
#include "check/builtin_type.hpp"
#include "check/error_codes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <unordered_set>

namespace leat::check {
namespace {

using types::Form;
using types::Type;

/// An annotation asks for its type, as a use does.
Type annotated(AnnotationScope& scope, syntax::NodeId node, Form form,
               std::initializer_list<Type> parts = {}) {
  const Type type = scope.store.make(form, parts, scope.origin(node));
  scope.store.change(type).imposed = true;
  return type;
}

Type refuse_annotation(AnnotationScope& scope, AnnotationError error) {
  scope.errors.push_back(std::move(error));
  return scope.store.variable(scope.level);
}

Type refuse_unknown_type(AnnotationScope& scope, syntax::NodeId node) {
  const std::string_view name = scope.tree[node].text;
  std::vector<std::string_view> known = scope.names();
  std::ranges::copy(built_in_type_names(), std::back_inserter(known));
  const auto near = nearest_name(name, known);
  return refuse_annotation(
      scope, {&errors::unknown_type, node, fmt::format("there is no type `{}`", name),
              near ? fmt::format("did you mean `{}`?", *near)
                   : fmt::format("the types are Unit, Bool, Int, Float, String, Bytes, [A], Map A, "
                                 "Handle A, and those you declare: type {} = …",
                                 name),
              std::string(near.value_or(""))});
}

Type read_named(AnnotationScope& scope, syntax::NodeId node) {
  const std::string_view name = scope.tree[node].text;
  const auto arguments = scope.tree.children(node);
  const bool takes_argument = name == "Map" || name == "Handle";
  if (takes_argument == arguments.empty()) {
    return refuse_annotation(
        scope, {&errors::unknown_type, node,
                fmt::format("`{}` takes {} type after it", name, takes_argument ? "a" : "no"),
                takes_argument ? fmt::format("write {} String", name)
                               : "a list is written [A], and a map Map A"});
  }
  if (takes_argument) {
    const Type argument = read_annotation(scope, arguments[0]);
    return name == "Map" ? annotated(scope, node, Form::record,
                                     {scope.store.make(Form::map_tail, {argument})})
                         : annotated(scope, node, Form::handle, {argument});
  }
  if (const auto form = simple_type(name)) {
    return annotated(scope, node, *form);
  }
  const Type declared = scope.find(name);
  return declared ? declared : refuse_unknown_type(scope, node);
}

Type read_row(AnnotationScope& scope, syntax::NodeId node) {
  std::vector<types::RowField> fields;
  std::unordered_set<std::string_view> seen;
  for (const syntax::NodeId field : scope.tree.children(node)) {
    const syntax::Node& written = scope.tree[field];
    if (!seen.insert(written.text).second) {
      scope.errors.push_back({&errors::repeated_name, field,
                              fmt::format("this type has `{}` twice", excerpt(written.text)),
                              "remove one of them"});
      continue;
    }
    const Type presence =
        written.marked ? scope.store.variable(scope.level) : annotated(scope, field, Form::present);
    const Type type = written.child_count == 0 ? annotated(scope, field, Form::unit)
                                               : read_annotation(scope, scope.tree.child(field, 0));
    fields.push_back({written.text, presence, type, scope.origin(field)});
  }
  const Type tail = scope.tree[node].marked ? scope.store.variable(scope.level)
                                            : scope.store.make(Form::closed_tail);
  return scope.store.extend(fields, tail);
}

Type read_by_kind(AnnotationScope& scope, syntax::NodeId node) {
  switch (scope.tree[node].kind) {
  case syntax::Kind::named_type:
    return read_named(scope, node);
  case syntax::Kind::list_type:
    return annotated(scope, node, Form::list, {read_annotation(scope, scope.tree.child(node, 0))});
  case syntax::Kind::record_type:
    return annotated(scope, node, Form::record, {read_row(scope, node)});
  case syntax::Kind::variant_type:
    return annotated(scope, node, Form::variant, {read_row(scope, node)});
  case syntax::Kind::block_type: {
    const Type input = scope.store.variable(scope.level);
    const Type output = scope.store.variable(scope.level);
    return read_block_annotation(scope, scope.tree.children(node), input, output);
  }
  default:
    return scope.store.variable(scope.level);
  }
}

} // namespace

Type read_annotation(AnnotationScope& scope, syntax::NodeId node) {
  return with_stack_room([&] { return read_by_kind(scope, node); });
}

Type read_block_annotation(AnnotationScope& scope, std::span<const syntax::NodeId> parts,
                           Type input, Type output) {
  if (parts.empty()) {
    return scope.store.variable(scope.level);
  }
  std::vector<Type> parameters;
  for (const syntax::NodeId part : parts.first(parts.size() - 1)) {
    parameters.push_back(read_annotation(scope, part));
  }
  const Type result = read_annotation(scope, parts.back());
  return block_type(scope.store, parameters, {input, output}, result, scope.origin(parts.front()));
}

std::vector<std::string_view> built_in_type_names() {
  std::vector<std::string_view> names;
  std::ranges::copy(std::views::keys(simple_types), std::back_inserter(names));
  names.insert(names.end(), {"Map", "Handle"});
  return names;
}

bool is_built_in_type(std::string_view name) {
  return std::ranges::count(built_in_type_names(), name) > 0;
}

} // namespace leat::check
