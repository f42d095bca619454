// The text being edited, its cursor, and the changes that can be undone.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace leat::repl {

/// Positions are byte offsets. Changes join one undo step until `end_step` is called.
class EditBuffer {
public:
  const std::string& text() const { return text_; }

  std::size_t cursor() const { return cursor_; }

  bool at_end() const { return cursor_ == text_.size(); }

  void move_to(std::size_t position);

  /// Leaves the cursor after the new text.
  void replace(std::size_t begin, std::size_t end, std::string_view text);

  void insert(std::string_view text) { replace(cursor_, cursor_, text); }

  void assign(std::string_view text) { replace(0, text_.size(), text); }

  void end_step() { step_is_open_ = false; }

  void undo();
  void redo();

private:
  struct Change {
    std::size_t position = 0;
    std::string removed;
    std::string inserted;
    std::size_t cursor_before = 0;
  };

  using Step = std::vector<Change>;

  std::string text_;
  std::size_t cursor_ = 0;
  std::vector<Step> done_;
  std::vector<Step> undone_;
  bool step_is_open_ = false;
};

} // namespace leat::repl
