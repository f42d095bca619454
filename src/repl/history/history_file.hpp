// The history file, whose format docs/prompt.md gives. Shells only ever append to it.
#pragma once

#include <cstdint>
#include <expected>
#include <optional>
#include <string>
#include <string_view>

namespace leat::repl {

/// One line of the file, with its line end.
std::string history_record(std::string_view entry, std::int64_t seconds);

/// Appends the entry that a line holds to `entries`. False if the line is cut short, or is of a
/// version that this release does not know.
bool read_history_record(std::string_view line, std::string& entries);

/// Creates the file and its folders if need be, for their owner alone.
std::expected<void, std::string> append_to_history(const std::string& path, std::string_view entry);

} // namespace leat::repl
