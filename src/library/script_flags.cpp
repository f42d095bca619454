#include "library/script_flags.hpp"

#include "base/text.hpp"
#include "library/characters.hpp"
#include "library/numerals.hpp"
#include "value/list.hpp"
#include "value/record.hpp"
#include "value/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>
#include <vector>

namespace leat::library {
namespace {

std::string flag_spelling(std::string_view name) {
  return (name.size() == 1 ? "-" : "--") + std::string(name);
}

std::string_view value_placeholder(const Value& fallback) {
  if (fallback.is(ValueKind::boolean)) {
    return "";
  }
  if (fallback.is(ValueKind::string)) {
    return " TEXT";
  }
  return fallback.is(ValueKind::floating) ? " NUMBER" : " INT";
}

/// `-` names the standard input, and `-5` is a number.
bool looks_like_flag(std::string_view word) {
  return word.size() > 1 && word[0] == '-' && !is_digit(word[1]) && word[1] != '.';
}

class FlagReader {
public:
  FlagReader(std::string_view script, const Value& defaults, std::span<const Value> arguments)
      : script_(script), flags_(defaults), arguments_(arguments) {}

  std::optional<Value> read() && {
    Value rest = Value::empty_list();
    while (!arguments_.empty()) {
      const Value& argument = take_argument();
      const std::string_view word = argument.as_text();
      if (word == "--") {
        append_list(rest, make_list(std::exchange(arguments_, {})));
      } else if (!looks_like_flag(word)) {
        push_back(rest, argument);
      } else if ((word == "--help" || word == "-h") && !is_flag(word)) {
        return std::nullopt;
      } else {
        read_flag(word);
      }
    }
    return make_record({{"flags", flags_}, {"rest", rest}});
  }

private:
  const Value& take_argument() {
    const Value& argument = arguments_.front();
    arguments_ = arguments_.subspan(1);
    return argument;
  }

  /// The name in `--name=value` or `-n`.
  static std::string_view name_in(std::string_view word) {
    word.remove_prefix(word.starts_with("--") ? 2 : 1);
    return word.substr(0, word.find('='));
  }

  bool is_flag(std::string_view word) const {
    return looks_like_flag(word) && flags_.find(name_in(word)) != nullptr;
  }

  bool is_switch(std::string_view name) const {
    const Value* flag = flags_.find(name);
    return flag != nullptr && flag->is(ValueKind::boolean);
  }

  void read_flag(std::string_view word) {
    std::string_view name = name_in(word);
    const std::size_t equals = word.find('=');
    if (!is_flag(word)) {
      if (equals != std::string_view::npos || !take_prefix(name, "no-") || !is_switch(name)) {
        refuse_unknown(word.substr(0, equals));
      }
      set_field(flags_, name, Value::boolean(false));
    } else if (equals != std::string_view::npos) {
      set_field(flags_, name, converted(name, word.substr(equals + 1)));
    } else if (is_switch(name)) {
      set_field(flags_, name, Value::boolean(true));
    } else if (arguments_.empty() || is_flag(arguments_.front().as_text())) {
      refuse(fmt::format("{} needs a value", flag_spelling(name)),
             fmt::format("write {}{}", flag_spelling(name), value_placeholder(flags_.field(name))));
    } else {
      set_field(flags_, name, converted(name, take_argument().as_text()));
    }
  }

  Value converted(std::string_view name, std::string_view text) const {
    const Value& earlier = flags_.field(name);
    if (earlier.is(ValueKind::string)) {
      return Value::string(text);
    }
    if (earlier.is(ValueKind::boolean)) {
      const std::string word = in_case(text, LetterCase::lower);
      const bool is_on = word == "true" || word == "yes" || word == "1";
      if (!is_on && word != "false" && word != "no" && word != "0") {
        refuse_value(name, "true or false", text, "is neither");
      }
      return Value::boolean(is_on);
    }
    if (earlier.is(ValueKind::floating)) {
      return Value::floating(number_or_refusal(name, "a number", text, read_float(text)));
    }
    return Value::integer(number_or_refusal(name, "a whole number", text, read_int(text)));
  }

  template <typename Number>
  Number number_or_refusal(std::string_view name, std::string_view needed, std::string_view text,
                           const std::expected<Number, BadNumeral>& number) const {
    if (!number) {
      refuse_value(name, needed, text, number.error().problem);
    }
    return *number;
  }

  [[noreturn]] void refuse_value(std::string_view name, std::string_view needed,
                                 std::string_view text, std::string_view problem) const {
    refuse(fmt::format("{} takes {}, and \"{}\" {}", flag_spelling(name), needed, excerpt(text),
                       problem),
           fmt::format("`{} --help` lists the flags", script_));
  }

  [[noreturn]] void refuse_unknown(std::string_view word) const {
    std::vector<std::string_view> names;
    for (const Value& key : flags_.keys()) {
      names.push_back(key.as_text());
    }
    std::optional<std::string_view> near = nearest_name(name_in(word), names);
    const auto longer = std::ranges::find_if(
        names, [&](std::string_view name) { return name.starts_with(name_in(word)); });
    if (!near && longer != names.end()) {
      near = *longer;
    }
    refuse(fmt::format("there is no flag {}", excerpt(word)),
           near ? fmt::format("did you mean {}?", flag_spelling(*near))
                : fmt::format("`{} --help` lists the flags; words after `--` are never flags",
                              script_));
  }

  [[noreturn]] void refuse(const std::string& message, const std::string& hint) const {
    Failure failure(failures::usage, fmt::format("{}: {}", script_, message), hint);
    failure.status = 2;
    throw Failure(std::move(failure));
  }

  std::string_view script_;
  Value flags_;
  std::span<const Value> arguments_;
};

std::string_view comment_text(std::string_view comment) {
  comment.remove_prefix(std::min(comment.find_first_not_of('#'), comment.size()));
  take_prefix(comment, " ");
  return comment.substr(0, comment.find_last_not_of(" \r\n") + 1);
}

std::string opening_comment(std::string_view source) {
  take_prefix(source, byte_order_mark);
  if (source.starts_with("#!")) {
    take_line(source);
  }
  std::string comment;
  while (source.starts_with('#') && !source.starts_with("#'")) {
    comment.append(comment_text(take_line(source))).append("\n");
  }
  return comment;
}

/// From the first `#` that starts a word outside quotes.
std::string_view final_comment(std::string_view line) {
  char open_quote = 0;
  for (; !line.empty() && (open_quote != 0 || !line.starts_with(" # ")); line.remove_prefix(1)) {
    if (line.front() == open_quote) {
      open_quote = 0;
    } else if (open_quote == 0 && (line.front() == '\'' || line.front() == '"')) {
      open_quote = line.front();
    }
  }
  return trimmed(line);
}

/// The comment that ends the line which starts with this flag's default.
std::string_view flag_comment(std::string_view defaults_source, std::string_view name) {
  while (!defaults_source.empty()) {
    std::string_view line = trimmed(take_line(defaults_source));
    if (take_prefix(line, name) && line.starts_with(':')) {
      return comment_text(final_comment(line));
    }
  }
  return {};
}

struct HelpRow {
  std::string usage;
  std::string meaning;
};

HelpRow flag_row(std::string_view name, const Value& fallback, std::string_view comment) {
  const bool is_switch = fallback.is(ValueKind::boolean);
  HelpRow row{is_switch && fallback.as_bool()
                  ? fmt::format("--[no-]{}", name)
                  : flag_spelling(name).append(value_placeholder(fallback)),
              std::string(comment)};
  const std::string shown = scalar_text(fallback);
  if (!shown.empty() && (!is_switch || fallback.as_bool())) {
    row.meaning += fmt::format("{}(default: {})", comment.empty() ? "" : " ", excerpt(shown));
  }
  return row;
}

} // namespace

std::optional<Value> read_script_flags(std::string_view script, const Value& defaults,
                                       std::span<const Value> arguments) {
  return FlagReader(script, defaults, arguments).read();
}

std::string script_help(std::string_view script, std::string_view source,
                        std::string_view defaults_source, const Value& defaults) {
  std::vector<HelpRow> rows;
  for (const Value& key : defaults.keys()) {
    const std::string_view name = key.as_text();
    rows.push_back(flag_row(name, defaults.field(name), flag_comment(defaults_source, name)));
  }
  rows.push_back({"--help", "show this help"});
  std::size_t width = 0;
  for (const HelpRow& row : rows) {
    width = std::max(width, row.usage.size());
  }
  const std::string description = opening_comment(source);
  std::string help = fmt::format("usage: {} [FLAG...] [ARGUMENT...]\n\n{}{}flags:\n", script,
                                 description, description.empty() ? "" : "\n");
  for (const HelpRow& row : rows) {
    help += fmt::format("  {}\n", trimmed(fmt::format("{:{}}  {}", row.usage, width, row.meaning)));
  }
  return help;
}

} // namespace leat::library
