// Reads a command line by a table of flags: `--name value`, `--name=value`, `-ab` and `--`.
#pragma once

#include <algorithm>
#include <expected>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace leat {

using Arguments = std::span<const std::string_view>;

template <typename Options>
struct Flag {
  std::string_view name;
  bool takes_value;
  void (*apply)(Options& options, std::string_view value);
};

struct BadFlag {
  std::string name;
  std::string problem;
};

/// What a subcommand's line holds besides its own flags.
struct Operands {
  std::vector<std::string_view> words;
  bool wants_help = false;
};

/// A lone `-` names standard input.
constexpr bool is_flag(std::string_view word) {
  return word.starts_with('-') && word != "-";
}

/// A flag as it was written, with the value after its `=`.
struct WrittenFlag {
  std::string name;
  std::optional<std::string_view> value;
};

/// Letters may share a dash, as in `-lc`.
std::vector<WrittenFlag> flags_in_word(std::string_view word);

BadFlag unknown_flag(const std::string& name, std::span<const std::string_view> names);

/// Takes the value from `rest`, if the flag needs one and has none after `=`.
std::expected<std::string_view, BadFlag> flag_value(const WrittenFlag& flag, bool takes_value,
                                                    Arguments& rest);

/// Applies the first word of `rest`, and takes from `rest` what that used.
template <typename Table, typename Options>
std::expected<void, BadFlag> take_flag(const Table& flags, Arguments& rest, Options& options) {
  const std::vector<WrittenFlag> word = flags_in_word(rest.front());
  rest = rest.subspan(1);
  for (const WrittenFlag& written : word) {
    const auto flag = std::ranges::find(flags, written.name, &Flag<Options>::name);
    if (flag == flags.end()) {
      std::vector<std::string_view> names(flags.size());
      std::ranges::transform(flags, names.begin(), &Flag<Options>::name);
      return std::unexpected(unknown_flag(written.name, names));
    }
    const auto value = flag_value(written, flag->takes_value, rest);
    if (!value) {
      return std::unexpected(value.error());
    }
    flag->apply(options, *value);
  }
  return {};
}

/// For a subcommand, whose flags may stand anywhere before `--`.
template <typename Table, typename Options>
std::expected<Operands, BadFlag> read_flags(const Table& flags, Arguments rest, Options& options) {
  Operands operands;
  while (!rest.empty() && rest.front() != "--") {
    if (rest.front() == "--help" || rest.front() == "-h") {
      return Operands{.wants_help = true};
    }
    if (!is_flag(rest.front())) {
      operands.words.push_back(rest.front());
      rest = rest.subspan(1);
    } else if (const auto taken = take_flag(flags, rest, options); !taken) {
      return std::unexpected(taken.error());
    }
  }
  if (!rest.empty()) {
    operands.words.insert(operands.words.end(), rest.begin() + 1, rest.end());
  }
  return operands;
}

/// For a subcommand that has no flags of its own.
std::expected<Operands, BadFlag> read_operands(Arguments arguments);

/// What to print for a bad command line. `command` is `leat`, or that and a subcommand.
std::string usage_complaint(std::string_view command, std::string_view problem);

} // namespace leat
