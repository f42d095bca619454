// Where builtins and the prompt meet: the jobs, the user's settings, and the line being edited.
#pragma once

#include "value/value.hpp"

#include <cstddef>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace leat::shell {

class JobTable;
class Shell;

/// The line, while a key's block runs.
struct EditedLine {
  std::string text;
  /// A byte offset.
  std::size_t cursor = 0;
  /// The editor's own actions, to perform once the block has ended.
  std::vector<std::string> actions;
};

/// A part of the session. In a script nothing reads it. Every value in it is `share`d.
struct Interactive {
  // The prompt sets these before anything runs.
  JobTable* jobs = nullptr;
  std::vector<std::string_view> action_names;
  /// Reads the history file as it is now.
  std::function<std::vector<std::string>(Shell& shell)> read_history;
  /// Where `_ed-state` keeps its files.
  std::string cell_folder;
  /// How many grants the prompt itself runs under.
  std::size_t grant_count = 0;

  /// Guards the rest.
  std::mutex mutex;
  /// A block, or `()` for the default.
  Value prompt;
  /// Blocks, by canonical key name.
  std::map<std::string, Value, std::less<>> key_bindings;
  /// What `_ed-state` keeps in memory.
  std::map<std::string, Value, std::less<>> cells;
  int last_status = 0;
  double last_seconds = 0;

  std::optional<EditedLine> line;
};

} // namespace leat::shell
