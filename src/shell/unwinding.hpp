// Two helpers for code that must put things right while an exception passes.
#pragma once

#include <exception>
#include <optional>
#include <utility>

namespace leat::shell {

/// Calls a function at the end of a C++ scope, however that ends.
template <typename Function>
class AtExit {
public:
  explicit AtExit(Function function) : function_(std::move(function)) {}

  AtExit(const AtExit&) = delete;
  AtExit& operator=(const AtExit&) = delete;

  ~AtExit() { function_(); }

private:
  Function function_;
};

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
