// Meanings that wait for a type. Each is settled when the type is known, or else by its default.
#pragma once

#include "types/store.hpp"

#include <cstddef>
#include <functional>
#include <vector>

namespace leat::check {

struct Choice {
  /// If this variable is about to be generalised, the choice takes its default there and then, so
  /// that the `let` stays polymorphic. Without one it waits for the end of the statement.
  types::Type yields_to_let;
  /// The types that settling it may still change.
  std::vector<types::Type> held;
  /// Returns whether it is settled. When `forced`, it must be.
  std::function<bool(bool forced)> settle;
};

class Choices {
public:
  /// Keeps the choice, unless it can be settled at once.
  void add(Choice choice);

  /// Where the choices added from now on begin.
  std::size_t mark() const { return waiting_.size(); }

  void retry(std::size_t mark);

  /// Readies the choices since the mark for a `let` that generalises what is deeper than `level`.
  void leave_let(std::size_t mark, types::Store& store, types::Level level);

  void settle_all();

private:
  bool attempt(std::size_t position, bool forced);
  void forget_settled(std::size_t mark);

  /// A settled choice has no function until it is forgotten.
  std::vector<Choice> waiting_;
};

} // namespace leat::check
