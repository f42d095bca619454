// The candidates under the line, in columns, with one of them selected.
#pragma once

#include "repl/completion/candidate.hpp"
#include "repl/display/picture.hpp"

#include <cstddef>
#include <optional>
#include <string>

namespace leat::repl {

class Menu {
public:
  /// `typed` is the text that a selection replaces.
  Menu(Completions completions, std::string typed);

  std::size_t begin() const { return completions_.begin; }

  const std::string& typed() const { return typed_; }

  /// Null until the first move.
  const Candidate* selected() const;

  /// Moves through the candidates, down each column in turn, and round at the ends.
  void move(std::ptrdiff_t steps);

  /// How many steps lead to the next column.
  std::ptrdiff_t column_height(WindowSize size) const;

  /// Adds the page that holds the selection, each row on a new line.
  void draw(Picture& picture, WindowSize size) const;

private:
  struct Grid {
    std::size_t label_width = 0;
    std::size_t detail_width = 0;
    std::size_t columns = 1;
    std::size_t rows = 1;
  };

  Grid grid(WindowSize size) const;
  void draw_cell(Picture& picture, const Grid& grid, std::size_t index) const;

  Completions completions_;
  std::string typed_;
  std::optional<std::size_t> selection_;
  std::size_t widest_label_ = 0;
  std::size_t widest_detail_ = 0;
};

/// The longest start that all the candidates' texts share, in whole characters and escapes.
std::string common_start(const Completions& completions);

} // namespace leat::repl
