// Input that is a run of records, as JSON Lines and CSV are, parsed on several cores and taken in
// order on the calling thread.
#pragma once

#include "codec/source.hpp"
#include "value/value.hpp"

#include <cstddef>
#include <functional>
#include <memory>
#include <string_view>

namespace leat::codec {

struct Record {
  Value value;
  /// Where it starts in the input.
  std::size_t line = 0;
  /// The parser could not tell that the door admits it, or that the row is data.
  bool is_doubtful = false;
};

using RecordSink = std::function<void(Record& record)>;

/// Takes its text in pieces that may be cut anywhere, and gives each record as soon as it ends.
class RecordParser {
public:
  RecordParser() = default;
  RecordParser(const RecordParser&) = delete;
  RecordParser& operator=(const RecordParser&) = delete;
  virtual ~RecordParser() = default;

  virtual void feed(std::string_view text, const RecordSink& sink) = 0;
  virtual void finish(const RecordSink& sink) = 0;

  /// Whether no record has been begun.
  virtual bool is_between_records() const = 0;

  /// A parser for later stretches of the same input, which shares nothing that another thread may
  /// not use. Null while that would need something that is yet to be read.
  virtual std::unique_ptr<RecordParser> fork() const = 0;

  /// The line that the next text is on.
  virtual std::size_t line() const = 0;

  /// Forgets any record that has been begun, and goes on from the start of this line.
  virtual void restart(std::size_t line) = 0;
};

/// Reads to the end. The records, and the first error, are exactly those that the parser would give
/// alone, and no record waits for later input.
void read_records(Source& source, RecordParser& parser, const RecordSink& sink);

} // namespace leat::codec
