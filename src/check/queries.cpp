#include "check/queries.hpp"

#include "check/analysis.hpp"
#include "check/error_codes.hpp"
#include "check/linkage.hpp"
#include "check/module_record.hpp"
#include "check/wording.hpp"

#include <algorithm>
#include <random>

namespace leat::check {
namespace {

/// Each body's types are bounded, and so is their sum over a unit.
constexpr std::size_t most_cells_in_unit = 40'000'000;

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
  QueryRunner(const Request& request, const program::BuiltinCatalog& builtins, RecipeCache& cache,
              Generation& generation)
      : builtins_(builtins), cache_(cache), generation_(generation),
        earlier_(generation_behind(request.earlier)), caches_(request.caches) {}

  void run_file(FileId id, std::uint32_t shuffle_seed) {
    const CheckedFile& file = generation_.file(id);
    declarations_ = digest_of(file.declarations);
    if (shuffle_seed != 0) {
      run_shuffled(file, shuffle_seed);
    }
    const LocalEdit* edit = file.edit.get();
    if (edit != nullptr && earlier_->has_code == generation_.has_code &&
        edit->earlier().body_of == file.body_of &&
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
    key_.add(generation_.has_code ? 1U : 0U);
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
    if (!caches_) {
      body.verdict = query(id);
      return;
    }
    std::shared_ptr<const Verdict>& cached = cache_.slot(key_of(body));
    if (!cached) {
      cached = query(id);
    }
    body.verdict = cached;
  }

  std::shared_ptr<const Verdict> query(BodyId id) {
    Verdict verdict = check_body(query_of(builtins_, generation_, id, linkage_), store_);
    if (auto* recipe = std::get_if<Recipe>(&verdict); recipe != nullptr && !generation_.has_code) {
      *recipe = {.exports = std::move(recipe->exports),
                 .value = std::move(recipe->value),
                 .demands = std::move(recipe->demands)};
    }
    ++queries_run_;
    cells_ += store_.size() + kept_cells(verdict);
    exhausted_at_ = cells_ > most_cells_in_unit ? id : BodyId{};
    return std::make_shared<const Verdict>(std::move(verdict));
  }

  const program::BuiltinCatalog& builtins_;
  RecipeCache& cache_;
  Generation& generation_;
  const Generation* earlier_;
  bool caches_;
  Digest declarations_;
  Linkage linkage_;
  Digester key_;
  types::Store store_;
  std::uint32_t queries_run_ = 0;
  std::size_t cells_ = 0;
  BodyId exhausted_at_;
};

} // namespace

std::uint32_t run_queries(const Request& request, const program::BuiltinCatalog& builtins,
                          RecipeCache& cache, Generation& generation,
                          std::vector<Diagnostic>& diagnostics) {
  if (request.environment != nullptr) {
    gather_inputs(*request.environment, generation);
  }
  generation.has_code = request.finalize;
  QueryRunner runner(request, builtins, cache, generation);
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
  return probe_body(query_of(builtins, generation, body, linkage), store, probe);
}

} // namespace leat::check
