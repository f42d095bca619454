#include "check/generation.hpp"

#include "check/integrity.hpp"
#include "check/mismatch.hpp"

#include <algorithm>

namespace leat::check {

const Recipe* CheckedBody::recipe() const {
  return verdict && !damaged && !misnamed ? std::get_if<Recipe>(verdict.get()) : nullptr;
}

BodyId Generation::body_at(FileId id, syntax::NodeId node) const {
  const std::vector<syntax::TopStatement>& statements = file(id).tree.top_statements;
  const auto holder = std::ranges::lower_bound(statements, node, {}, &syntax::TopStatement::root);
  if (holder == statements.end() || node < holder->first) {
    return {};
  }
  return file(id).body_of[static_cast<std::size_t>(holder - statements.begin())];
}

const Export* Generation::export_of(BodyId body, syntax::NodeId name) const {
  const Recipe* recipe = bodies[body].recipe();
  if (recipe == nullptr) {
    return nullptr;
  }
  const Anchor anchor = bodies[body].extent.anchor(name);
  const auto found = std::ranges::lower_bound(recipe->exports, anchor, {}, &Export::name);
  if (found == recipe->exports.end() || found->name != anchor) {
    throw IntegrityFailure("an accepted body does not export a name that it binds");
  }
  return &*found;
}

std::vector<TopBinding> Generation::top_bindings(FileId id) const {
  const syntax::Tree& tree = file(id).tree;
  std::vector<TopBinding> bindings;
  std::vector<syntax::NodeId> names;
  for (std::size_t at = 0; at < tree.top_statements.size(); ++at) {
    const syntax::NodeId let = tree.top_statements[at].root;
    if (tree[let].kind == syntax::Kind::let) {
      names.clear();
      collect_names(tree, tree.child(let, 0), names);
      for (const syntax::NodeId name : names) {
        bindings.push_back({name, let, file(id).body_of[at]});
      }
    }
  }
  return bindings;
}

const types::Scheme& Generation::scheme_of(const Import& import) const {
  static const types::Scheme anything{.nodes = {types::SchemeNode{}}};
  switch (import.provider) {
  case Provider::body: {
    const Export* exported = export_of(BodyId(import.index), import.name);
    return exported == nullptr ? anything : exported->signature.scheme;
  }
  case Provider::module:
    return files[import.index].record;
  case Provider::session:
    return inputs[import.index].scheme;
  case Provider::unknown:
    break;
  }
  return anything;
}

std::optional<SignaturePart> Generation::source_of(const Import& import, std::uint32_t part) const {
  if (import.provider == Provider::body) {
    const Export* exported = export_of(BodyId(import.index), import.name);
    if (exported == nullptr) {
      return std::nullopt;
    }
    return SignaturePart{BodyId(import.index), &exported->signature, part};
  }
  if (import.provider != Provider::module) {
    return std::nullopt;
  }
  const CheckedFile& module = files[import.index];
  const auto node_count = static_cast<std::uint32_t>(module.record.nodes.size());
  const bool is_node = part < node_count;
  const auto start = is_node ? &ModuleField::first_node : &ModuleField::first_bound_result;
  const std::uint32_t wanted = is_node ? part : part - node_count;
  const auto after = std::ranges::upper_bound(module.fields, wanted, {}, start);
  if (after == module.fields.begin()) {
    return std::nullopt;
  }
  const ModuleField& field = *std::prev(after);
  const Import exporter{Provider::body, field.binding.body.index, field.binding.name};
  const auto skipped = static_cast<std::uint32_t>(is_node ? 0 : scheme_of(exporter).nodes.size());
  return source_of(exporter, skipped + wanted - field.*start);
}

program::Place Generation::place(BodyId body, Anchor anchor) const {
  if (!anchor) {
    return {};
  }
  const CheckedBody& checked = bodies[body];
  return {checked.file, file(checked.file).tree[checked.extent.node(anchor)].span};
}

program::Place Generation::place(BodyId body, Provenance provenance, bool as_use) const {
  program::Place use;
  while (provenance.import != Provenance::local) {
    use = place(body, provenance.anchor);
    const auto source = source_of(bodies[body].imports[provenance.import], provenance.part);
    if (!source) {
      return use;
    }
    body = source->body;
    provenance = source->signature->provenance[source->part];
  }
  const bool stops_short = use.file && (!provenance.anchor || (as_use && !provenance.imposed));
  return stops_short ? use : place(body, provenance.anchor);
}

Location Generation::locate(program::Place place) const {
  return place.file ? Location{file(place.file).file.source, place.span} : Location{};
}

Diagnostic Generation::diagnostic(BodyId body, const Problem& problem) const {
  Diagnostic diagnostic{
      .code = std::string(problem.code->id), .message = problem.message, .hint = problem.hint};
  for (const ProblemLabel& label : problem.labels) {
    add_distinct_label(diagnostic, locate(place(body, label.place, false)), label.text);
  }
  advise_on_numeral_text(diagnostic);
  if (!problem.fix.empty()) {
    diagnostic.fixes.push_back({problem.fix});
  }
  return diagnostic;
}

void add_distinct_label(Diagnostic& diagnostic, Location location, std::string text) {
  const auto is_same_place = [&](const Label& label) {
    return label.location.file == location.file && label.location.span == location.span;
  };
  if (location.file && std::ranges::none_of(diagnostic.labels, is_same_place)) {
    diagnostic.labels.push_back({std::move(location), std::move(text)});
  }
}

} // namespace leat::check
