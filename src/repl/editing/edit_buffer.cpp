#include "repl/editing/edit_buffer.hpp"

#include <algorithm>
#include <utility>

namespace leat::repl {

void EditBuffer::move_to(std::size_t position) {
  cursor_ = std::min(position, text_.size());
}

void EditBuffer::replace(std::size_t begin, std::size_t end, std::string_view text) {
  Change change{begin, text_.substr(begin, end - begin), std::string(text), cursor_};
  cursor_ = begin + text.size();
  if (change.removed == change.inserted) {
    return;
  }
  text_.replace(begin, end - begin, change.inserted);
  undone_.clear();
  if (!std::exchange(step_is_open_, true)) {
    done_.emplace_back();
  }
  done_.back().push_back(std::move(change));
}

void EditBuffer::undo() {
  end_step();
  if (done_.empty()) {
    return;
  }
  const Step& step = undone_.emplace_back(std::move(done_.back()));
  done_.pop_back();
  for (std::size_t index = step.size(); index-- > 0;) {
    const Change& change = step[index];
    text_.replace(change.position, change.inserted.size(), change.removed);
    cursor_ = change.cursor_before;
  }
}

void EditBuffer::redo() {
  end_step();
  if (undone_.empty()) {
    return;
  }
  const Step& step = done_.emplace_back(std::move(undone_.back()));
  undone_.pop_back();
  for (const Change& change : step) {
    text_.replace(change.position, change.removed.size(), change.inserted);
    cursor_ = change.position + change.inserted.size();
  }
}

} // namespace leat::repl
