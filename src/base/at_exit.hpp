// Calls a function at the end of a C++ scope, however that ends.
#pragma once

#include <utility>

namespace leat {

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

} // namespace leat
