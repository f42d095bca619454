#include "shell/readmission.hpp"

#include "base/text.hpp"
#include "codec/admission.hpp"
#include "shell/session.hpp"
#include "shell/shell.hpp"
#include "shell/workers/handle.hpp"
#include "vm/closure.hpp"

#include <array>

namespace leat::shell {

namespace {

/// The adapter stands where the unit first mentions the binding, or at the start of a module.
std::string binding_name(const vm::Call& call) {
  const Location location = call.location(0);
  const std::string_view written = location.file ? location.file->text(location.span) : "";
  if (written.empty() && location.file) {
    return "an argument for a block of `" + escape_controls(location.file->name()) + '`';
  }
  return written.starts_with('$') ? std::string(written) : '$' + std::string(written);
}

Value admit_here(const vm::Call& call, const Value& value, program::ShapeId shape, bool inward) {
  return admit_crossing(
      Shell::of(call).session(),
      {binding_name(call), call.code().entry(), call.site_id(), shape, call[0], inward}, value);
}

} // namespace

Value admit_crossing(Session& session, const Crossing& crossing, const Value& value) {
  const vm::Code& code = vm::closure_parts(crossing.unit).code;
  const codec::Door door{.name = crossing.name,
                         .site = code.unit()->program.sites[crossing.site],
                         .index = code.unit()->index,
                         .unit = code.id(),
                         .fixings = session.part<codec::Fixings>()};
  if (!crossing.adapter) {
    return codec::admit(door, value, crossing.shape);
  }
  // A block's results do not exist yet, so each block that crosses is put behind the adapter.
  return codec::admit(
      door, value, crossing.shape, [&](program::ShapeId place, const Value& opaque) {
        const program::Shape& shape = door.site.shapes[place];
        if (shape.need == program::Need::handle) {
          std::vector<Crossing> doors = WorkerHandle::of(opaque).doors;
          doors.emplace_back(crossing).shape = shape.inner;
          return WorkerHandle::make(WorkerHandle::of(opaque).worker, std::move(doors));
        }
        if (shape.need != program::Need::block) {
          return opaque;
        }
        std::array arguments{Value::integer(place.index), Value::boolean(crossing.inward), opaque};
        return vm::make_partial(*crossing.adapter, arguments);
      });
}

Value readmit(const vm::Call& call) {
  const bool inward = call.unit().program.nodes[call.node()].steps == 1;
  return admit_here(call, call[1], call.site().root, inward);
}

Value readmit_call(const vm::Call& call) {
  const program::ShapeId block(static_cast<std::size_t>(call.integer(1)));
  const program::Shape& shape = call.site().shapes[block];
  const bool inward = call[2].as_bool();
  Value argument = call.take(4);
  if (shape.parameter) {
    argument = admit_here(call, argument, shape.parameter, !inward);
  }
  return admit_here(call, call.apply(call[3], std::move(argument)), shape.inner, inward);
}

} // namespace leat::shell
