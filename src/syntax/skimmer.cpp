#include "syntax/skimmer.hpp"

#include "syntax/spelling.hpp"

#include <algorithm>

namespace leat::syntax {

std::size_t find_closing_quote(std::string_view text, std::size_t opener, std::size_t marks) {
  std::size_t quote = text.find('\'', opener + marks + 1);
  while (quote != std::string_view::npos) {
    const std::string_view after = text.substr(quote + 1, marks);
    if (after.size() == marks && after.find_first_not_of('#') == std::string_view::npos) {
      break;
    }
    quote = text.find('\'', quote + 1);
  }
  return quote;
}

void Skimmer::advance(std::size_t length) {
  position_ = std::min(position_ + length, text_.size());
}

bool Skimmer::step() {
  if (at_end()) {
    return false;
  }
  const char innermost = open_.empty() ? '\0' : text_[open_.back()];
  const char next = text_[position_];
  if (next == '\\') {
    advance(text_.substr(position_).starts_with("\\\r\n") ? 3 : 2);
  } else if (innermost == '"') {
    step_in_double_quotes();
  } else if (next == '\'') {
    pass_single_quotes(0);
  } else if (next == '#') {
    pass_number_signs();
  } else if (const auto closer = std::string_view(")]}").find(next);
             closer != std::string_view::npos) {
    if (innermost != std::string_view("([{")[closer]) {
      return false;
    }
    open_.pop_back();
    advance(1);
    closed_at_ = position_;
  } else {
    if (std::string_view("([{\"").contains(next)) {
      open_.push_back(position());
    }
    advance(1);
  }
  return true;
}

void Skimmer::step_in_double_quotes() {
  const std::string_view rest = text_.substr(position_);
  if (rest.starts_with('"')) {
    open_.pop_back();
  } else if (rest.starts_with("!{") || rest.starts_with("$[")) {
    advance(1);
    open_.push_back(position());
  } else if (rest.starts_with('$')) {
    const std::size_t name = leading_name(rest.substr(1)).size();
    if (name > 0 && rest.substr(1 + name).starts_with('[')) {
      advance(1 + name);
      open_.push_back(position());
    }
  } else if (rest.starts_with('[') && position_ == closed_at_) {
    open_.push_back(position());
  }
  advance(1);
}

void Skimmer::pass_single_quotes(std::size_t marks) {
  const std::size_t quote = find_closing_quote(text_, position_, marks);
  if (quote == std::string_view::npos) {
    open_.push_back(position());
    position_ = text_.size();
  } else {
    position_ = quote + 1 + marks;
  }
}

void Skimmer::pass_number_signs() {
  if (const std::size_t marks = raw_quote_marks(text_.substr(position_)); marks > 0) {
    pass_single_quotes(marks);
    return;
  }
  const bool comment = position_ == 0 || is_space(text_[position_ - 1]);
  const std::size_t end =
      comment ? text_.find('\n', position_) : text_.find_first_not_of('#', position_);
  position_ = std::min(end, text_.size());
}

} // namespace leat::syntax
