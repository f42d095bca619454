// Everything that a front end and an engine say to each other. See docs/wire.md for the order.
#pragma once

#include "os/sandbox/audit_event.hpp"
#include "program/builtin_signature.hpp"
#include "wire/scope.hpp"
#include "wire/store.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace leat::wire {

/// Each side's first message. Its form never changes, so that any two versions can tell that they
/// differ.
struct Hello {
  bool from_engine = false;
  std::string version;
  /// A digest of the wire's revision and of the library, whose builtins cross by number.
  std::string build;
};

Hello own_hello(bool from_engine, const program::BuiltinCatalog& builtins);

// How a run can end.

struct Gave {
  Slot value;
};

/// A unit's result.
struct Showed {
  /// Absent if it is not data, or if its text was cut.
  std::optional<Slot> value;
  std::string type;
  /// The start of the value as `leat -c` shows it, and the size of all of that.
  std::string text;
  std::int64_t size = 0;
};

struct Refused {
  std::vector<StoredDiagnostic> diagnostics;
};

struct Failed {
  StoredFailure failure;
};

struct Exited {
  int status = 0;
};

struct Signalled {
  int signal = 0;
};

struct Cancelled {};

struct LostReader {};

using Ending =
    std::variant<Gave, Showed, Refused, Failed, Exited, Signalled, Cancelled, LostReader>;

// From the front end.

struct StreamPlan {
  /// The streams cross as messages. Otherwise they are the engine's own descriptors.
  bool framed = false;
  /// Errors go wherever the output goes.
  bool merged = false;
  /// The output is becoming a value, so the engine holds it and can take back a failed body's.
  bool captured = false;
  std::string input_name;
  /// The end of the input counts only once the front end has been asked about its producers.
  bool input_has_producers = false;
};

/// Runs one block, and then the engine ends.
struct RunBlock {
  Store store;
  Slot block;
  StoredScope scope;
  StreamPlan streams;
  /// How many pipelines and `via` blocks it runs in.
  std::uint32_t stage_depth = 0;
};

/// Starts a session, which lasts until the stream ends.
struct Attach {
  Seed seed;
};

struct RunUnit {
  std::string name;
  std::string source;
  bool check_only = false;
  /// How many bytes of the shown value the front end wants.
  std::uint32_t shown_limit = 0;
};

/// No bytes mark the end.
struct Input {
  std::string bytes;
};

/// Stops the block, or the unit that was sent last.
struct Cancel {};

struct Answer {
  std::uint32_t ticket = 0;
  Store store;
  Ending ending;
};

// From the engine.

struct Output {
  bool is_errors = false;
  std::string bytes;
};

/// So many more bytes of the input have been used.
struct Took {
  std::uint32_t count = 0;
};

struct Audited {
  os::AuditEvent event{.what = os::AuditEvent::Read{}};
};

/// Shows a front end that a quiet engine can still be reached.
struct Alive {};

enum class Topic : std::uint8_t { end_of_input, pins, transcript, agents };

/// Something that only the front end knows or can do.
struct Ask {
  std::uint32_t ticket = 0;
  Topic topic = Topic::end_of_input;
  Store store;
  Slot request;
  std::optional<Seed> fork;
};

struct Finished {
  Store store;
  Ending ending;
  /// Of the request's codes.
  StoredFixings fixings;
};

using Message = std::variant<Hello, RunBlock, Attach, RunUnit, Input, Cancel, Answer, Output, Took,
                             Audited, Alive, Ask, Finished>;

/// A frame's body.
std::string encode(const Message& message);

/// Throws `Malformed`.
Message decode(std::string_view body);

/// A value in a file.
struct KeptValue {
  /// Files outlast a release, so a change in the form of data must raise this and read the old one.
  static constexpr std::uint32_t latest_version = 1;

  std::uint32_t version = latest_version;
  Store store;
  Slot value;
};

std::string encode_kept(const KeptValue& kept);

/// Throws `Malformed`.
KeptValue decode_kept(std::string_view text);

} // namespace leat::wire
