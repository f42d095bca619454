#include "base/flags.hpp"

#include "base/text.hpp"

#include <fmt/core.h>

#include <variant>

namespace leat {

std::vector<WrittenFlag> flags_in_word(std::string_view word) {
  if (const std::size_t equals = word.find('='); equals != std::string_view::npos) {
    return {{std::string(word.substr(0, equals)), word.substr(equals + 1)}};
  }
  if (word.starts_with("--")) {
    return {{std::string(word)}};
  }
  std::vector<WrittenFlag> letters;
  for (const char letter : word.substr(1)) {
    letters.push_back({std::string{'-', letter}});
  }
  return letters;
}

BadFlag unknown_flag(const std::string& name, std::span<const std::string_view> names) {
  std::string problem = fmt::format("there is no flag `{}`", excerpt(name));
  if (const auto near = name.size() > 2 ? nearest_name(name, names) : std::nullopt) {
    problem += fmt::format("; did you mean `{}`?", *near);
  }
  return {name, problem};
}

std::expected<std::string_view, BadFlag> flag_value(const WrittenFlag& flag, bool takes_value,
                                                    Arguments& rest) {
  if (flag.value && !takes_value) {
    return std::unexpected(BadFlag{flag.name, fmt::format("`{}` takes no value", flag.name)});
  }
  std::string_view value = flag.value.value_or("");
  if (takes_value && !flag.value && !rest.empty()) {
    value = rest.front();
    rest = rest.subspan(1);
  }
  if (takes_value && value.empty()) {
    return std::unexpected(BadFlag{flag.name, fmt::format("`{}` needs a value", flag.name)});
  }
  return value;
}

std::expected<Operands, BadFlag> read_operands(Arguments arguments) {
  std::monostate no_options;
  return read_flags(std::span<const Flag<std::monostate>>(), arguments, no_options);
}

std::string usage_complaint(std::string_view command, std::string_view problem) {
  return fmt::format("leat: {}\n`{} --help` shows the usage.\n", problem, command);
}

} // namespace leat
