#include "library/colour.hpp"

#include "base/text.hpp"
#include "library/characters.hpp"
#include "shell/shell.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <span>

namespace leat::library {
namespace {

/// Both are in the order of their escapes' numbers.
constexpr std::array<std::string_view, 8> colour_names{"black", "red",     "green", "yellow",
                                                       "blue",  "magenta", "cyan",  "white"};
constexpr std::array<std::string_view, 4> emphasis_names{"bold", "dim", "italic", "underline"};

std::ptrdiff_t style_number(std::string_view name) {
  if (const auto* found = std::ranges::find(emphasis_names, name); found != emphasis_names.end()) {
    return 1 + (found - emphasis_names.begin());
  }
  std::string_view colour = name == "grey" || name == "gray" ? "bright-black" : name;
  const int ground = take_prefix(colour, "on-") ? 40 : 30;
  const int brightness = take_prefix(colour, "bright-") ? 60 : 0;
  if (const auto* found = std::ranges::find(colour_names, colour); found != colour_names.end()) {
    return ground + brightness + (found - colour_names.begin());
  }
  throw Failure(failures::bad_argument,
                fmt::format("styled: there is no style `{}`", excerpt(name)),
                "the styles are bold, dim, italic, underline, black, red, green, yellow, blue,\n"
                "magenta, cyan, white and grey; a colour may follow `bright-` or `on-`");
}

} // namespace

bool wants_colour(shell::Shell& shell) {
  // Output that is captured or held may yet be shown, where the process's own goes.
  static const bool process_has_terminal = ::isatty(STDOUT_FILENO) != 0;
  const bool is_held = shell.output().sink()->descriptor() < 0;
  return shell.context().wants_colour(is_held ? process_has_terminal
                                              : shell.output().is_terminal());
}

std::string in_style(shell::Shell& shell, std::string_view style, std::string_view text) {
  std::string numbers;
  for (const std::string_view word : words_of(style)) {
    numbers += numbers.empty() ? "" : ";";
    numbers += std::to_string(style_number(word));
  }
  if (numbers.empty() || !wants_colour(shell)) {
    return std::string(text);
  }
  return fmt::format("\x1b[{}m{}\x1b[0m", numbers, text);
}

} // namespace leat::library
