// Helpers for code that must put things right while an exception passes.
#pragma once

#include "base/at_exit.hpp"

#include <exception>
#include <optional>
#include <utility>

namespace leat::shell {

/// The exception, if there is one and it is of this type.
template <typename Type>
std::optional<Type> exception_as(const std::exception_ptr& exception) {
  if (!exception) {
    return std::nullopt;
  }
  try {
    std::rethrow_exception(exception);
  } catch (const Type& found) {
    return found;
  } catch (...) {
    return std::nullopt;
  }
}

} // namespace leat::shell
