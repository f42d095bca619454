// How the checker reports a fault of its own.
#pragma once

#include <stdexcept>

namespace leat::check {

/// An inconsistency inside the checker. It is never blamed on the script.
class IntegrityFailure : public std::logic_error {
public:
  using std::logic_error::logic_error;
};

} // namespace leat::check
