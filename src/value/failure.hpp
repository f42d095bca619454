// A run-time failure: the one thing that `try` and `?` catch.
#pragma once

#include "base/diagnostic.hpp"

#include <exception>
#include <string>
#include <utility>

namespace leat {

// name, code, explanation
#define LEAT_FAILURE_CODES(CODE)                                                                   \
  CODE(program_failed, "R0001",                                                                    \
       "A program exited with a status other than 0, or died of a signal.")                        \
  CODE(not_found, "R0002",                                                                         \
       "No binding, command handler or program has this name. The status is 127.")                 \
  CODE(not_runnable, "R0003", "The file exists but cannot be run. The status is 126.")             \
  CODE(raised, "R0004", "The script called `fail` or `die`.")                                      \
  CODE(arithmetic, "R0005", "Arithmetic overflowed, divided by zero or gave no finite number.")    \
  CODE(missing_key, "R0006", "A map has no such key. `??` gives a default, and `has` asks first.") \
  CODE(out_of_range, "R0007", "A list has no element at this index. `??` gives a default.")        \
  CODE(pattern_length, "R0008", "A list does not have the length that its pattern needs.")         \
  CODE(refused, "R0009", "A door refused a value that does not fit the way the script uses it.")   \
  CODE(malformed, "R0010", "A decoder's input is not in the decoder's format.")                    \
  CODE(unencodable, "R0011", "A value has no form in the encoder's format.")                       \
  CODE(bad_argument, "R0012", "A builtin got a value of the right type that it cannot work with.") \
  CODE(system, "R0013", "The system refused an operation on a file, a stream or a process.")       \
  CODE(no_match, "R0014", "A bare `*` matched no path. `glob` gives an empty list instead.")       \
  CODE(limit, "R0015", "The run went past a limit on depth or size.")                              \
  CODE(assertion, "R0016", "`assert` or `assert-equal` did not hold.")                             \
  CODE(usage, "R0017", "The script's arguments do not fit its flags. The status is 2.")            \
  CODE(module, "R0018", "A module named by a computed path could not be read or checked.")         \
  CODE(expired, "R0019", "A capability was used after its `handle` had ended.")                    \
  CODE(deadline, "R0020", "A `deadline` passed. The status is 124.")                               \
  CODE(worker, "R0021", "A worker was cancelled before it gave its value, or does not exist.")     \
  CODE(wire, "R0022",                                                                              \
       "A block could not be sent to another process, or its answer did not return.")              \
  CODE(denied, "R0023", "A grant does not allow this, or the kernel cannot enforce the grant.")

namespace failures {
LEAT_DEFINE_CODES(LEAT_FAILURE_CODES);
} // namespace failures

/// It unwinds as an exception, since nearly every operation can fail and only a few places catch.
/// What `try` must not catch (an exit, an interrupt, a `ctl` clause) is a different type.
struct Failure : std::exception {
  Failure(const ErrorCode& code, std::string message, std::string hint = {}) {
    diagnostic.code = code.id;
    diagnostic.message = std::move(message);
    diagnostic.hint = std::move(hint);
  }

  const char* what() const noexcept override { return diagnostic.message.c_str(); }

  /// If it has no label, or its first has no file, the machine puts the failing node's place there.
  Diagnostic diagnostic;
  int status = 1;
  /// The program or builtin that failed. If empty, the machine fills in a builtin's name.
  std::string command;
};

/// What a `std::bad_alloc` becomes, where a script can catch it or a host must report it.
inline Failure out_of_memory() {
  return {failures::limit, "the run is out of memory",
          "stream large data, with `each-line`, `fold-lines` or `each-jsonl`"};
}

} // namespace leat
