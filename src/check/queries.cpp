#include "check/queries.hpp"

#include "check/analysis.hpp"
#include "check/error_codes.hpp"
#include "check/files.hpp"
#include "check/wording.hpp"
#include "types/number_map.hpp"

#include <algorithm>
#include <random>

namespace leat::check {
namespace {

constexpr std::uint64_t checks_remembered = 16;

/// Each body's types are bounded, and so is their sum over a unit.
constexpr std::size_t most_cells_in_unit = 40'000'000;

/// What a body's names mean to the body itself, which knows nothing of the file around it.
struct Linkage {
  std::vector<Meaning> meanings;
  std::vector<Import> imports;
};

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

void link(const Generation& generation, BodyId id, Linkage& linkage) {
  const CheckedBody& body = generation.bodies[id];
  const CheckedFile& file = generation.file(body.file);
  linkage.meanings.clear();
  linkage.imports.clear();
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
        }
      } else if (meaning.sense == Sense::binding) {
        meaning.index = body.extent.anchor(syntax::NodeId(meaning.index)).index;
      }
    }
  }
}

template <typename Run>
auto with_query(const program::BuiltinCatalog& builtins, const Generation& generation, BodyId id,
                const Linkage& linkage, const Run& run) {
  const CheckedBody& body = generation.bodies[id];
  const CheckedFile& file = generation.file(body.file);
  std::vector<const types::Scheme*> schemes;
  schemes.reserve(linkage.imports.size());
  for (const Import& import : linkage.imports) {
    schemes.push_back(&generation.scheme_of(import));
  }
  return run(BodyQuery{file.tree, file.names, file.declarations, builtins, body.extent,
                       linkage.meanings, schemes, body.role});
}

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

/// What a recipe keeps stays in memory, so it counts for more than what its query only used.
std::size_t kept_cells(const Verdict& verdict) {
  constexpr std::size_t weight = 16;
  std::size_t nodes = 0;
  if (const auto* recipe = std::get_if<Recipe>(&verdict)) {
    nodes = recipe->demands.graph.nodes.size();
    for (const Export& exported : recipe->exports) {
      nodes += exported.signature.scheme.nodes.size();
    }
  }
  return nodes * weight;
}

class QueryRunner {
public:
  QueryRunner(const program::BuiltinCatalog& builtins, RecipeCache& cache, Generation& generation,
              const Generation* earlier)
      : builtins_(builtins), cache_(cache), generation_(generation), earlier_(earlier) {}

  void run_file(FileId id, std::uint32_t shuffle_seed) {
    const CheckedFile& file = generation_.file(id);
    declarations_ = digest_of(file.declarations);
    if (shuffle_seed != 0) {
      run_shuffled(file, shuffle_seed);
    }
    const LocalEdit* edit = file.edit.get();
    if (edit != nullptr && edit->earlier().body_of == file.body_of &&
        edit->earlier().declarations == file.declarations) {
      run_after_edit(file, *edit);
    }
    for (BodyId body = file.first_body; body < file.end_body; ++body.index) {
      run(body);
    }
  }

  std::uint32_t queries_run() const { return queries_run_; }

  /// The body at which the unit's types passed their limit.
  BodyId exhausted_at() const { return exhausted_at_; }

private:
  /// Goes round the bodies in a random order, running those whose imports are ready.
  void run_shuffled(const CheckedFile& file, std::uint32_t seed) {
    std::vector<BodyId> waiting;
    for (BodyId body = file.first_body; body < file.end_body; ++body.index) {
      waiting.push_back(body);
    }
    std::ranges::shuffle(waiting, std::minstd_rand(seed));
    const auto is_ready = [&](const Import& import) {
      return import.provider != Provider::body || generation_.bodies[BodyId(import.index)].verdict;
    };
    while (!waiting.empty() && !exhausted_at_) {
      std::erase_if(waiting, [&](BodyId body) {
        link(generation_, body, linkage_);
        const bool can_run = std::ranges::all_of(linkage_.imports, is_ready);
        if (can_run) {
          run(body);
        }
        return can_run;
      });
    }
  }

  /// A body that the edit kept has its earlier verdict, unless a scheme that it names has changed.
  void run_after_edit(const CheckedFile& file, const LocalEdit& edit) {
    std::vector<bool> is_edited(file.end_body.index);
    for (std::uint32_t statement = 0; statement < file.body_of.size(); ++statement) {
      if (!edit.keeps(statement)) {
        is_edited[file.body_of[statement].index] = true;
      }
    }
    std::vector<bool> is_steady(file.end_body.index);
    const auto is_steady_import = [&](const Import& import) {
      return import.provider == Provider::body && is_steady[import.index];
    };
    for (BodyId id = file.first_body; id < file.end_body; ++id.index) {
      CheckedBody& body = generation_.bodies[id];
      const CheckedBody& before = earlier_->bodies[id];
      if (is_edited[id.index] || body.role != before.role || !before.verdict ||
          !std::ranges::all_of(before.imports, is_steady_import)) {
        run(id);
      } else {
        body.verdict = before.verdict;
        body.imports = before.imports;
        for (Import& import : body.imports) {
          import.name = edit.moved(import.name);
        }
      }
      is_steady[id.index] = same_schemes(before, body);
    }
  }

  static bool same_schemes(const CheckedBody& one, const CheckedBody& other) {
    if (one.verdict == other.verdict && one.misnamed == other.misnamed) {
      return true;
    }
    const auto digest = [](const Export& exported) { return exported.signature.digest; };
    return one.recipe() == nullptr || other.recipe() == nullptr
               ? one.recipe() == other.recipe()
               : std::ranges::equal(one.recipe()->exports, other.recipe()->exports, {}, digest,
                                    digest);
  }

  Digest import_digest(const Import& import) const {
    switch (import.provider) {
    case Provider::body: {
      const Export* exported = generation_.export_of(BodyId(import.index), import.name);
      return exported == nullptr ? Digest{} : exported->signature.digest;
    }
    case Provider::module:
      return generation_.files[import.index].record_digest;
    case Provider::session:
      return generation_.inputs[import.index].digest;
    case Provider::unknown:
      break;
    }
    return {};
  }

  Digest key_of(const CheckedBody& body) {
    const syntax::Tree& tree = generation_.file(body.file).tree;
    key_.add(declarations_);
    key_.add(static_cast<std::uint64_t>(body.role));
    key_.add(body.extent.size());
    for (const Extent::Statement& statement : body.extent.statements()) {
      key_.add(tree.file->text(tree[statement.root].span));
    }
    for (std::size_t at = 0; at < linkage_.meanings.size(); ++at) {
      if (linkage_.meanings[at].sense != Sense::none) {
        key_.add(at);
        key_.add(static_cast<std::uint64_t>(linkage_.meanings[at].sense));
        key_.add(linkage_.meanings[at].index);
      }
    }
    for (const Import& import : linkage_.imports) {
      key_.add(import_digest(import));
    }
    return key_.finish();
  }

  void run(BodyId id) {
    CheckedBody& body = generation_.bodies[id];
    if (body.verdict || exhausted_at_) {
      return;
    }
    link(generation_, id, linkage_);
    body.imports = linkage_.imports;
    if (body.damaged) {
      body.verdict = std::make_shared<const Verdict>(Rejection{});
      return;
    }
    std::shared_ptr<const Verdict>& cached = cache_.slot(key_of(body));
    if (!cached) {
      cached = with_query(builtins_, generation_, id, linkage_, [&](const BodyQuery& query) {
        return std::make_shared<const Verdict>(check_body(query, store_));
      });
      ++queries_run_;
      cells_ += store_.size() + kept_cells(*cached);
      exhausted_at_ = cells_ > most_cells_in_unit ? id : BodyId{};
    }
    body.verdict = cached;
  }

  const program::BuiltinCatalog& builtins_;
  RecipeCache& cache_;
  Generation& generation_;
  const Generation* earlier_;
  Digest declarations_;
  Linkage linkage_;
  Digester key_;
  types::Store store_;
  std::uint32_t queries_run_ = 0;
  std::size_t cells_ = 0;
  BodyId exhausted_at_;
};

} // namespace

std::shared_ptr<const Verdict>& RecipeCache::slot(const Digest& key) {
  Entry& entry = entries_[key];
  entry.last_used = checks_;
  return entry.verdict;
}

void RecipeCache::age() {
  if (++checks_ % checks_remembered == 0) {
    std::erase_if(entries_, [&](const auto& entry) {
      // A verdict that is carried from check to check is in use without being looked up.
      return entry.second.last_used + checks_remembered < checks_ &&
             entry.second.verdict.use_count() <= 1;
    });
  }
}

std::uint32_t run_queries(const Request& request, const program::BuiltinCatalog& builtins,
                          RecipeCache& cache, Generation& generation,
                          std::vector<Diagnostic>& diagnostics) {
  if (request.environment != nullptr) {
    gather_inputs(*request.environment, generation);
  }
  QueryRunner runner(builtins, cache, generation, generation_behind(request.earlier));
  for (const FileId file : generation.file_order) {
    runner.run_file(file, request.shuffle_seed);
    generation.file(file).edit.reset();
    if (file.index != 0 || request.kind == UnitKind::module) {
      describe_module(generation, file);
    }
  }
  cache.age();

  for (BodyId id(0); id.index < generation.bodies.size(); ++id.index) {
    if (const auto* rejection = std::get_if<Rejection>(generation.bodies[id].verdict.get())) {
      for (const Problem& problem : rejection->problems) {
        diagnostics.push_back(generation.diagnostic(id, problem));
      }
    }
  }
  if (runner.exhausted_at()) {
    const CheckedBody& last = generation.bodies[runner.exhausted_at()];
    diagnostics.push_back(
        diagnose(errors::type_too_large, generation.file(last.file).tree,
                 last.extent.statements().front().root,
                 "the types of this script are too large to check", "checking stopped here",
                 "a very large type is used in many places; use smaller parts of it"));
  }
  return runner.queries_run();
}

Recipe run_probe(const program::BuiltinCatalog& builtins, const Generation& generation, BodyId body,
                 Probe probe) {
  Linkage linkage;
  link(generation, body, linkage);
  types::Store store;
  return with_query(builtins, generation, body, linkage,
                    [&](const BodyQuery& query) { return probe_body(query, store, probe); });
}

} // namespace leat::check
