#include "vm/capability.hpp"

#include "value/failure.hpp"
#include "vm/bytecode.hpp"
#include "vm/machine.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <iterator>
#include <utility>

namespace leat::vm {

namespace {

/// How soon a thread that waits for another's clause notices that it should stop.
constexpr std::chrono::milliseconds patience_between_polls{10};

/// A label is the effect's name, and then a mark and a digest.
std::string_view effect_name(std::string_view label) {
  return label.substr(0, label.find('#'));
}

} // namespace

Capability::Capability(std::span<Value> parts, std::shared_ptr<const Context> context)
    : context_(std::move(context)),
      clauses_(std::make_move_iterator(parts.begin() + 2), std::make_move_iterator(parts.end())),
      label_(std::move(parts[0])), parameter_(std::move(parts[1])) {}

std::unique_lock<std::mutex> Capability::lock_fields() {
  return is_shared() ? std::unique_lock(fields_mutex_) : std::unique_lock<std::mutex>();
}

std::unique_lock<std::mutex> Capability::lock_living_fields() {
  std::unique_lock<std::mutex> lock = lock_fields();
  if (expired_) {
    throw Failure(
        failures::expired,
        fmt::format("this `{}` capability has outlived its handler: its `handle` has ended",
                    effect_name(label_.as_text())),
        "use it inside the body of the `handle`, and await there any worker that holds it");
  }
  return lock;
}

void Capability::check_alive() {
  lock_living_fields();
}

Value Capability::perform(Machine& machine, std::size_t operation, std::span<Value> arguments) {
  std::unique_lock<std::mutex> fields = lock_living_fields();
  const Value clause = clauses_[operation];
  const std::shared_ptr<const Context> context = context_;
  fields = {};

  Host& host = machine.host();
  std::unique_lock update(update_mutex_, std::defer_lock);
  if (is_shared() && prototype_in(clause).sets_parameter) {
    while (!update.try_lock() &&
           !update.try_lock_until(std::chrono::system_clock::now() + patience_between_polls)) {
      host.poll();
    }
  }
  const auto run = [&] { return machine.call(clause, arguments); };
  return context.get() == host.current_context() ? run() : host.run_in_context(*context, run);
}

Value Capability::parameter() {
  const std::unique_lock<std::mutex> lock = lock_living_fields();
  if (lacks_parameter_) {
    throw Failure(failures::limit,
                  fmt::format("this `{}` handler lost its parameter when memory ran out",
                              effect_name(label_.as_text())));
  }
  return parameter_;
}

void Capability::set_parameter(Value value) {
  if (is_shared()) {
    share(value);
  }
  const std::unique_lock<std::mutex> lock = lock_living_fields();
  std::swap(parameter_, value);
  lacks_parameter_ = false;
}

void Capability::expire() {
  // These are freed after the lock is given up.
  std::vector<Value> clauses;
  Value parameter;
  std::shared_ptr<const Context> context;
  const std::unique_lock<std::mutex> lock = lock_fields();
  expired_ = true;
  std::swap(clauses, clauses_);
  std::swap(parameter, parameter_);
  std::swap(context, context_);
}

void Capability::share_contents() {
  share(label_);
  share(parameter_);
  std::ranges::for_each(clauses_, share);
}

} // namespace leat::vm
