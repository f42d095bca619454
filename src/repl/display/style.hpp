// How each part of the editor's picture looks.
#pragma once

#include <cstdint>
#include <string>

namespace leat::repl {

enum class Role : std::uint8_t {
  plain,
  keyword,
  command,
  unknown_command,
  variable,
  text,
  constant,
  punctuation,
  comment,
  suggestion,
  detail,
  problem,
  selected,
  folder,
};

struct Style {
  Role role = Role::plain;
  bool underlined = false;

  bool operator==(const Style&) const = default;
};

/// The escape sequences that turn the style on. Without colour, only what carries meaning remains.
std::string style_sequence(Style style, bool colour);

} // namespace leat::repl
