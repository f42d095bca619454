// What `_ed-state` keeps: at the prompt in files, which later prompts share, and else in memory.
#pragma once

#include "value/value.hpp"

#include <optional>
#include <string>

namespace leat::shell {

class Shell;

class EditorCell {
public:
  EditorCell(Shell& shell, std::string name);

  /// Nothing if it was never written. These throw a `Failure`.
  std::optional<Value> read() const;
  void write(const Value& data) const;

  /// How to start the cell afresh, or nothing if ending the shell does that.
  std::string advice_on_reset() const;

private:
  Shell& shell_;
  std::string name_;
  /// Empty if the cell is kept in memory.
  std::string path_;
};

} // namespace leat::shell
