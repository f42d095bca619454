#include "check/analysis.hpp"

#include "check/queries.hpp"

namespace leat::check {

std::size_t Analysis::file_count() const {
  return generation_.files.size();
}

const program::IndexedFile& Analysis::file(FileId file) const {
  return generation_.file(file).file;
}

const syntax::Tree& Analysis::tree(FileId file) const {
  return generation_.file(file).tree;
}

syntax::NodeId Analysis::binding_of(FileId file, syntax::NodeId use) const {
  const Meaning meaning = generation_.file(file).names.meanings[use];
  return meaning.sense == Sense::binding ? syntax::NodeId(meaning.index) : syntax::NodeId{};
}

FileId Analysis::module_of(FileId file, syntax::NodeId call) const {
  const Meaning meaning = generation_.file(file).names.meanings[call];
  return meaning.sense == Sense::module ? generation_.file(file).modules[meaning.index] : FileId{};
}

std::optional<types::Scheme> Analysis::type_of(FileId file, syntax::NodeId node) const {
  return probe(file, node, false);
}

std::optional<types::Scheme> Analysis::door_at(FileId file, syntax::NodeId node) const {
  return probe(file, node, true);
}

const Declarations& Analysis::declarations(FileId file) const {
  return generation_.file(file).declarations;
}

std::optional<types::Scheme> Analysis::probe(FileId file, syntax::NodeId node, bool door) const {
  const BodyId body = generation_.body_at(file, node);
  if (!body || !generation_.bodies[body].verdict) {
    return std::nullopt;
  }
  Recipe recipe =
      run_probe(builtins_, generation_, body, {generation_.bodies[body].extent.anchor(node), door});
  if (!recipe.value) {
    return std::nullopt;
  }
  try {
    return solver_.solved_probe(body, std::move(recipe));
  } catch (const types::TooLarge&) {
    return std::nullopt;
  }
}

} // namespace leat::check
