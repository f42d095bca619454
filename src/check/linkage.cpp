#include "check/linkage.hpp"

#include "types/number_map.hpp"

#include <algorithm>

namespace leat::check {
namespace {

/// The body, session binding or module that a name or a `use` means, if it lies outside the body.
std::optional<Import> outside_source(const Generation& generation, BodyId id, syntax::NodeId node) {
  const CheckedBody& body = generation.bodies[id];
  const CheckedFile& file = generation.file(body.file);
  const Meaning meaning = file.names.meanings[node];
  if (meaning.sense == Sense::binding && !body.extent.anchor(syntax::NodeId(meaning.index))) {
    const syntax::NodeId name(meaning.index);
    const BodyId provider = generation.body_at(body.file, name);
    return provider < id ? Import{Provider::body, provider.index, name} : Import{};
  }
  if (meaning.sense == Sense::module) {
    const FileId module = file.modules[meaning.index];
    return module ? Import{Provider::module, module.index} : Import{};
  }
  if (meaning.sense == Sense::session) {
    const auto input =
        std::ranges::find(generation.inputs, file.tree[node].text, &SessionInput::name);
    return Import{Provider::session, static_cast<std::uint32_t>(input - generation.inputs.begin())};
  }
  return std::nullopt;
}

/// A number that tells a body's imports apart.
std::uint32_t identity(const Import& import) {
  constexpr std::uint32_t providers = 4;
  const std::uint32_t number = import.provider == Provider::body ? import.name.index : import.index;
  return (number * providers) + static_cast<std::uint32_t>(import.provider);
}

} // namespace

void gather_inputs(const Environment& environment, Generation& generation) {
  const CheckedFile& file = generation.files.front();
  for (syntax::NodeId node(0); node.index < file.tree.nodes.size(); ++node.index) {
    const std::string_view name = file.tree[node].text;
    if (file.names.meanings[node].sense != Sense::session ||
        std::ranges::find(generation.inputs, name, &SessionInput::name) !=
            generation.inputs.end()) {
      continue;
    }
    Span span = file.tree[node].span;
    span.begin += static_cast<std::uint32_t>(file.tree.file->text(span).find(name));
    span.end = span.begin + static_cast<std::uint32_t>(name.size());
    const types::Scheme& scheme = environment.bindings.find(name)->second;
    generation.inputs.push_back({std::string(name), scheme, digest_of(scheme), {FileId(0), span}});
  }
}

void link(const Generation& generation, BodyId id, Linkage& linkage) {
  const CheckedBody& body = generation.bodies[id];
  const CheckedFile& file = generation.file(body.file);
  linkage.meanings.clear();
  linkage.imports.clear();
  linkage.schemes.clear();
  types::NumberMap positions;
  for (const Extent::Statement& statement : body.extent.statements()) {
    for (syntax::NodeId node = statement.first; node <= statement.root; ++node.index) {
      Meaning& meaning = linkage.meanings.emplace_back(file.names.meanings[node]);
      if (meaning.sense == Sense::none) {
        continue;
      }
      if (const auto import = outside_source(generation, id, node)) {
        const auto known = positions.find(identity(*import));
        meaning = {Sense::import, known.value_or(linkage.imports.size())};
        if (!known) {
          positions.add(identity(*import), meaning.index);
          linkage.imports.push_back(*import);
          linkage.schemes.push_back(&generation.scheme_of(*import));
        }
      } else if (meaning.sense == Sense::binding) {
        meaning.index = body.extent.anchor(syntax::NodeId(meaning.index)).index;
      }
    }
  }
}

BodyQuery query_of(const program::BuiltinCatalog& builtins, const Generation& generation, BodyId id,
                   Linkage& linkage) {
  const CheckedBody& body = generation.bodies[id];
  const CheckedFile& file = generation.file(body.file);
  return {file.tree,        file.names,      file.declarations,     builtins, body.extent,
          linkage.meanings, linkage.schemes, linkage.frozen_fields, body.role};
}

} // namespace leat::check
