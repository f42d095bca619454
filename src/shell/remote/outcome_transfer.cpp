// A visitor takes each variant apart, so a new alternative stops the build until it is carried.
#include "shell/remote/outcome_transfer.hpp"

#include "wire/validation.hpp"

#include <utility>

namespace leat::shell::remote {
namespace {

struct OutcomePacker {
  wire::Packer& packer;

  wire::Ending operator()(const Finished& finished) const {
    return wire::Gave{packer.pack(finished.value)};
  }

  wire::Ending operator()(const Refused& refused) const {
    wire::Refused stored;
    for (const Diagnostic& diagnostic : refused.diagnostics) {
      stored.diagnostics.push_back(packer.pack(diagnostic));
    }
    return stored;
  }

  wire::Ending operator()(const Failure& failure) const {
    return wire::Failed{packer.pack(failure)};
  }

  wire::Ending operator()(Exit exit) const { return wire::Exited{exit.status}; }

  wire::Ending operator()(Interrupted interrupt) const { return wire::Signalled{interrupt.signal}; }

  wire::Ending operator()(Cancelled /*unused*/) const { return wire::Cancelled{}; }

  wire::Ending operator()(OutputClosed /*unused*/) const { return wire::LostReader{}; }
};

struct OutcomeUnpacker {
  const wire::Unpacker& unpacker;

  Outcome operator()(const wire::Gave& gave) const { return Finished{unpacker.unpack(gave.value)}; }

  Outcome operator()(const wire::Showed& showed) const {
    return Finished{unpacker.unpack(showed.value.value_or(wire::Slot()))};
  }

  Outcome operator()(const wire::Refused& stored) const {
    wire::require(!stored.diagnostics.empty(), "a refusal without a reason");
    Refused refused;
    for (const wire::StoredDiagnostic& diagnostic : stored.diagnostics) {
      refused.diagnostics.push_back(unpacker.unpack(diagnostic));
    }
    return refused;
  }

  Outcome operator()(const wire::Failed& failed) const { return unpacker.unpack(failed.failure); }

  Outcome operator()(wire::Exited exited) const { return Exit{exited.status}; }

  Outcome operator()(wire::Signalled signalled) const { return Interrupted{signalled.signal}; }

  Outcome operator()(wire::Cancelled /*unused*/) const { return Cancelled{}; }

  Outcome operator()(wire::LostReader /*unused*/) const { return OutputClosed{}; }
};

struct OutcomeThrower {
  Value operator()(Finished& finished) const { return std::move(finished.value); }

  Value operator()(Refused& /*refused*/) const {
    throw wire::Malformed("a refusal of checked code");
  }

  template <typename Stop>
  Value operator()(Stop& stop) const {
    throw Stop(std::move(stop));
  }
};

} // namespace

wire::Ending pack_outcome(wire::Packer& packer, const Outcome& outcome) {
  return std::visit(OutcomePacker{packer}, outcome);
}

Outcome unpack_outcome(const wire::Unpacker& unpacker, const wire::Ending& ending) {
  return std::visit(OutcomeUnpacker{unpacker}, ending);
}

Value value_or_throw(Outcome outcome) {
  return std::visit(OutcomeThrower{}, outcome);
}

} // namespace leat::shell::remote
