// Reads the types that users write.
#pragma once

#include "base/diagnostic.hpp"
#include "syntax/tree.hpp"
#include "types/store.hpp"

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace leat::check {

struct AnnotationError {
  const ErrorCode* code = nullptr;
  syntax::NodeId node;
  std::string message;
  std::string hint;
  std::string fix;
};

/// What an annotation is read against.
struct AnnotationScope {
  const syntax::Tree& tree;
  types::Store& store;
  types::Level level;
  /// The type that a declared name stands for; absent if there is none.
  std::function<types::Type(std::string_view name)> find;
  /// The declared names, for a suggestion.
  std::function<std::vector<std::string_view>()> names;
  std::function<types::Origin(syntax::NodeId)> origin;
  std::vector<AnnotationError> errors;
};

/// What the annotation leaves open (modes, optional fields, `...`) is a fresh variable, and so is
/// a part that was reported.
types::Type read_annotation(AnnotationScope& scope, syntax::NodeId node);

/// A block's type, from the annotations of its parameters and then its result.
types::Type read_block_annotation(AnnotationScope& scope, std::span<const syntax::NodeId> parts,
                                  types::Type input, types::Type output);

std::vector<std::string_view> built_in_type_names();
bool is_built_in_type(std::string_view name);

} // namespace leat::check
