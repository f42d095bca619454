#include "check/module_door.hpp"

#include "base/text.hpp"
#include "check/mismatch.hpp"
#include "check/sites.hpp"
#include "check/wording.hpp"

#include <algorithm>

namespace leat::check {
namespace {

ExportMismatch describe_mismatch(types::Store& store, const types::Mismatch& mismatch,
                                 const program::Site& site, types::Type exports,
                                 const std::vector<types::Type>& needs) {
  const program::Shape& root = site.shapes[site.root];
  const std::string_view name = mismatch.path.empty() ? mismatch.label : mismatch.path.front();
  const auto wanted = std::ranges::find(root.fields, name, &program::SiteField::name);
  if (wanted == root.fields.end()) {
    return {.found = "is " + a_type(store, exports),
            .needed = a_type(store, needs[site.root.index]),
            .use = root.use};
  }
  ExportMismatch described{.pointer = "/" + std::string(name), .use = wanted->use};
  const types::Row row = store.row(exports);
  if (const types::RowField* given = row.find(name)) {
    described.found = "is " + a_type(store, given->type);
    described.needed = a_type(store, needs[wanted->shape.index]);
  } else {
    described.found = "is missing";
    described.near_name = nearest_name(name, labels_of(store, exports)).value_or("");
  }
  return described;
}

} // namespace

std::expected<FittedExports, ExportMismatch> fit_exports(WeakSolver& solver,
                                                         const program::Site& site) {
  types::Store& store = solver.store();
  FittedExports fitted{plan_zeros(store, solver.instance({Provider::module, 0}))};
  const types::Type exports = fitted.record.type;
  const std::vector<types::Type> needs = read_site(store, site);
  if (const auto fits = types::unify(store, exports, needs[site.root.index], {}); !fits) {
    return std::unexpected(describe_mismatch(store, fits.error(), site, exports, needs));
  }
  // The importer may put anything of its kind where its site has a variable, and a later unit of a
  // session may call names that the site does not mention.
  for (program::ShapeId at(0); at.index < site.shapes.size(); ++at.index) {
    const program::Shape& shape = site.shapes[at];
    const types::Cell& now = store[needs[at.index]];
    const bool is_narrowed =
        now.form != types::Form::variable || now.kind.heads != shape.kind.heads;
    if (shape.need == program::Need::variable && !shape.unobserved &&
        (is_narrowed || shape.fixed_by_first || at == site.shapes[site.root].inner)) {
      fitted.is_guarded = true;
    }
  }
  return fitted;
}

} // namespace leat::check
