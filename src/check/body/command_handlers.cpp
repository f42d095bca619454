// The `handlers` of a `within`, which no one type describes.
#include "check/body/infer.hpp"
#include "check/builtin_type.hpp"

namespace leat::check {
namespace {

/// Each field of `handlers` is a command handler, with modes of its own. If the fields are not
/// all known, it must be a map of them.
bool settle_handlers(Body& body, Type handlers, SyntaxId at, bool forced) {
  const bool is_record = body.store.form(handlers) == Form::record;
  const bool is_closed =
      is_record && body.store.form(body.store.row(handlers).tail) == Form::closed_tail;
  if (!is_closed && !forced) {
    return false;
  }
  const Need need{.phrase = "a command handler",
                  .hint = "write handlers: [git: { |args| … }], with a command as the body"};
  const auto handler = [&] {
    const Modes modes = body.fresh_modes();
    const Type arguments = body.demand(Form::list, at, {body.demand(Form::string, at)});
    return block_type(body.store, {&arguments, 1}, modes, body.demand(Form::unit, at));
  };
  if (!is_closed) {
    body.expect(handlers, body.map_of(handler(), at), at, need);
    return true;
  }
  for (const types::RowField& field : body.store.row(handlers).fields) {
    body.expect(field.type, handler(), at, need);
  }
  return true;
}

} // namespace

void check_handlers(Body& body, Type options, SyntaxId at) {
  if (body.store.form(options) != Form::record) {
    return;
  }
  const types::Row row = body.store.row(options);
  const types::RowField* field = row.find("handlers");
  if (field == nullptr || body.store.form(field->presence) == Form::absent) {
    return;
  }
  const Type handlers = field->type;
  if (body.store.is_variable(field->presence)) {
    // Options that come from a caller who is not known here cannot hold handlers unchecked.
    body.fits(field->presence, body.store.make(Form::absent), at);
    return;
  }
  body.choices.add({.held = {handlers}, .settle = [&body, handlers, at](bool forced) {
                      return settle_handlers(body, handlers, at, forced);
                    }});
}

} // namespace leat::check
