#include "repl/completion/menu.hpp"

#include "base/text.hpp"
#include "repl/editing/graphemes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace leat::repl {
namespace {

constexpr std::size_t menu_gap = 2;
constexpr std::size_t most_menu_rows = 12;

std::size_t cell_width(std::size_t label_width, std::size_t detail_width) {
  return label_width + menu_gap + (detail_width == 0 ? 0 : detail_width + menu_gap);
}

} // namespace

Menu::Menu(Completions completions, std::string typed)
    : completions_(std::move(completions)), typed_(std::move(typed)) {
  for (const Candidate& candidate : completions_.candidates) {
    widest_label_ = std::max(widest_label_, display_width(escape_controls(candidate.label)));
    widest_detail_ = std::max(widest_detail_, display_width(escape_controls(candidate.detail)));
  }
}

const Candidate* Menu::selected() const {
  return selection_ ? &completions_.candidates[*selection_] : nullptr;
}

void Menu::move(std::ptrdiff_t steps) {
  const std::ptrdiff_t count = std::ssize(completions_.candidates);
  const std::ptrdiff_t first_move = steps > 0 ? 0 : -1;
  const std::ptrdiff_t target =
      selection_ ? static_cast<std::ptrdiff_t>(*selection_) + steps : first_move;
  selection_ = ((target % count) + count) % count;
}

std::ptrdiff_t Menu::column_height(WindowSize size) const {
  return static_cast<std::ptrdiff_t>(grid(size).rows);
}

Menu::Grid Menu::grid(WindowSize size) const {
  const std::size_t room = size.columns - 1;
  Grid grid;
  grid.label_width = std::min(widest_label_, widest_detail_ == 0 ? room : room * 2 / 3);
  grid.detail_width = std::min(widest_detail_, room - std::min(room, grid.label_width + menu_gap));
  grid.columns = std::max<std::size_t>(1, room / cell_width(grid.label_width, grid.detail_width));
  const std::size_t needed = (completions_.candidates.size() + grid.columns - 1) / grid.columns;
  grid.rows = std::min(needed, std::clamp<std::size_t>(size.rows / 2, 1, most_menu_rows));
  return grid;
}

void Menu::draw(Picture& picture, WindowSize size) const {
  const Grid shape = grid(size);
  const std::size_t count = completions_.candidates.size();
  const std::size_t page = shape.rows * shape.columns;
  const std::size_t first = selection_.value_or(0) / page * page;
  const std::size_t end = std::min(first + page, count);
  for (std::size_t row = first; row < std::min(first + shape.rows, end); ++row) {
    picture.add("\n");
    std::size_t column_start = 0;
    for (std::size_t index = row; index < end; index += shape.rows) {
      picture.add(std::string(column_start - picture.line_width(), ' '));
      draw_cell(picture, shape, index);
      column_start += cell_width(shape.label_width, shape.detail_width);
    }
  }
  if (count > page) {
    picture.add(fmt::format("\n{} to {} of {}", first + 1, end, count), {Role::detail});
  }
}

void Menu::draw_cell(Picture& picture, const Grid& grid, std::size_t index) const {
  const Candidate& candidate = completions_.candidates[index];
  const std::string label = fit_to_width(candidate.label, grid.label_width);
  picture.add(label, {index == selection_ ? Role::selected : candidate.role});
  if (!candidate.detail.empty() && grid.detail_width > 0) {
    picture.add(std::string(grid.label_width + menu_gap - display_width(label), ' '));
    picture.add(fit_to_width(candidate.detail, grid.detail_width), {Role::detail});
  }
}

std::string common_start(const Completions& completions) {
  const std::string_view first = completions.candidates.front().text;
  std::size_t end = 0;
  while (end < first.size()) {
    const std::size_t next = next_grapheme(first, first[end] == '\\' ? end + 1 : end);
    const auto shares = [&](const Candidate& other) {
      return other.text.starts_with(first.substr(0, next));
    };
    if (!std::ranges::all_of(completions.candidates, shares)) {
      break;
    }
    end = next;
  }
  return std::string(first.substr(0, end));
}

} // namespace leat::repl
