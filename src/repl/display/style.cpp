#include "repl/display/style.hpp"

#include <string_view>

namespace leat::repl {
namespace {

struct Look {
  std::string_view coloured;
  std::string_view colourless;
};

/// Only the sixteen colours that a terminal's own theme defines.
Look look_of(Role role) {
  switch (role) {
  case Role::plain:
    break;
  case Role::keyword:
    return {"\x1b[35m", ""};
  case Role::command:
    return {"\x1b[32m", ""};
  case Role::unknown_command:
  case Role::problem:
    return {"\x1b[31m", ""};
  case Role::variable:
    return {"\x1b[36m", ""};
  case Role::text:
    return {"\x1b[33m", ""};
  case Role::constant:
  case Role::folder:
    return {"\x1b[94m", ""};
  case Role::punctuation:
    return {"\x1b[1m", ""};
  case Role::comment:
  case Role::detail:
    return {"\x1b[90m", ""};
  case Role::suggestion:
    return {"\x1b[90m", "\x1b[2m"};
  case Role::selected:
    return {"\x1b[7m", "\x1b[7m"};
  }
  return {};
}

} // namespace

std::string style_sequence(Style style, bool colour) {
  const Look look = look_of(style.role);
  std::string sequence(colour ? look.coloured : look.colourless);
  return style.underlined ? sequence + "\x1b[4m" : sequence;
}

} // namespace leat::repl
