#include "shell/readmission.hpp"

#include "codec/admission.hpp"
#include "shell/session.hpp"
#include "shell/shell.hpp"
#include "vm/closure.hpp"

#include <array>

namespace leat::shell {

namespace {

/// The node stands where the unit first mentions the binding.
std::string binding_name(const vm::Call& call) {
  const Location location = call.location();
  const std::string_view written = location.file ? location.file->text(location.span) : "";
  return written.starts_with('$') ? std::string(written) : '$' + std::string(written);
}

/// A block's results do not exist yet, so each block that crosses is put behind the adapter.
Value admit_crossing(const vm::Call& call, const Value& value, program::ShapeId shape,
                     bool inward) {
  const std::string name = binding_name(call);
  const codec::Door door{.name = name,
                         .site = call.site(),
                         .index = call.unit().index,
                         .unit = call.code().id(),
                         .fixings = Shell::of(call).session().part<codec::Fixings>()};
  return codec::admit(door, value, shape, [&](program::ShapeId place, const Value& opaque) {
    if (call.site().shapes[place].need != program::Need::block) {
      return opaque;
    }
    std::array arguments{Value::integer(place.index), Value::boolean(inward), opaque};
    return vm::make_partial(call[0], arguments);
  });
}

} // namespace

Value readmit(const vm::Call& call) {
  const bool inward = call.unit().program.nodes[call.node()].steps == 1;
  return admit_crossing(call, call[1], call.site().root, inward);
}

Value readmit_call(const vm::Call& call) {
  const program::ShapeId block(static_cast<std::size_t>(call.integer(1)));
  const program::Shape& shape = call.site().shapes[block];
  const bool inward = call[2].as_bool();
  Value argument = call.take(4);
  if (shape.parameter) {
    argument = admit_crossing(call, argument, shape.parameter, !inward);
  }
  return admit_crossing(call, call.apply(call[3], std::move(argument)), shape.inner, inward);
}

} // namespace leat::shell
