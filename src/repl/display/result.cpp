#include "repl/display/result.hpp"

#include "base/text.hpp"
#include "codec/json_writer.hpp"
#include "codec/table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>

namespace leat::repl {
namespace {

constexpr std::size_t most_text_bytes = std::size_t{256} << 10U;

/// How much of a nested value is shown.
struct Reach {
  std::size_t depth = 0;
  std::size_t list_items = 0;
};

/// The first that fits the window is used. The last always does.
constexpr auto reaches = std::to_array<Reach>(
    {{16, SIZE_MAX}, {16, 10}, {8, 3}, {6, 2}, {4, 2}, {3, 2}, {3, 1}, {2, 2}, {1, SIZE_MAX}});

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::span<const Value> parts_of(const Value& value) {
  if (value.is(ValueKind::list)) {
    return value.items();
  }
  return value.is(ValueKind::record) ? value.values() : std::span<const Value>();
}

bool is_leaf(const Value& value) {
  return value.is(ValueKind::variant) ? value.payload().is_unit() : parts_of(value).empty();
}

class NestedPrinter {
public:
  NestedPrinter(Reach reach, WindowSize room) : reach_(reach), room_(room) {}

  /// Nothing if it takes too many rows.
  std::optional<std::string> print(const Value& value) {
    add_value(value, 0, "", "");
    return rows_ <= room_.rows ? std::optional(text_) : std::nullopt;
  }

private:
  std::string leaf_text(const Value& value) const {
    if (value.is(ValueKind::variant)) {
      return fmt::format("`{}", value.variant_tag().as_text());
    }
    const Value shown = value.is(ValueKind::string)
                            ? Value::string(first_characters(value.as_text(), room_.columns * 2))
                            : value;
    return codec::json_text(shown, {.shown = true});
  }

  std::string key_text(const Value& container, std::size_t position) const {
    return container.is(ValueKind::record) ? leaf_text(container.keys()[position]) + ": " : "";
  }

  /// The parts on one line, if they are all leaves and there is room.
  std::optional<std::string> flat_text(const Value& container, std::size_t room) const {
    const auto parts = parts_of(container);
    std::string text;
    for (std::size_t at = 0; at < parts.size(); ++at) {
      if (!is_leaf(parts[at])) {
        return std::nullopt;
      }
      text +=
          fmt::format("{}{}{}", at == 0 ? "" : ", ", key_text(container, at), leaf_text(parts[at]));
      if (display_width(escape_controls(text)) > room) {
        return std::nullopt;
      }
    }
    return text;
  }

  void add_row(std::size_t depth, const std::string& text) {
    text_ += fit_to_width(std::string(2 * depth, ' ') + text, room_.columns) + "\n";
    ++rows_;
  }

  void add_value(const Value& tagged, std::size_t depth, std::string before,
                 std::string_view after) {
    const Value* value = &tagged;
    for (; value->is(ValueKind::variant) && !is_leaf(*value); value = &value->payload()) {
      before += before.size() > room_.columns * 4 ? "" : leaf_text(*value) + " ";
    }
    if (is_leaf(*value)) {
      add_row(depth, before + leaf_text(*value).append(after));
    } else {
      add_container(*value, depth, before, after);
    }
  }

  void add_container(const Value& value, std::size_t depth, std::string before,
                     std::string_view comma) {
    const bool is_list = value.is(ValueKind::list);
    const auto parts = parts_of(value);
    before += is_list ? '[' : '{';
    const std::string after = std::string(is_list ? "]" : "}").append(comma);
    const std::size_t used = 2 * depth + display_width(before) + after.size();
    if (const auto flat = flat_text(value, room_.columns - std::min(used, room_.columns))) {
      add_row(depth, before + *flat + after);
      return;
    }
    if (depth >= reach_.depth) {
      add_row(depth, before + "… " + counted(parts.size(), is_list ? "item" : "field") + after);
      return;
    }
    const std::size_t fitting = parts.size() + 2 <= room_.rows ? parts.size() : room_.rows - 3;
    const std::size_t shown = std::min(fitting, is_list ? reach_.list_items : SIZE_MAX);
    add_row(depth, before);
    for (std::size_t at = 0; at < shown && rows_ <= room_.rows; ++at) {
      add_value(parts[at], depth + 1, key_text(value, at), at + 1 < parts.size() ? "," : "");
    }
    if (shown < parts.size()) {
      add_row(depth + 1,
              "… " + counted(parts.size() - shown, is_list ? "more item" : "more field"));
    }
    add_row(depth, after);
  }

  Reach reach_;
  WindowSize room_;
  std::string text_;
  std::size_t rows_ = 0;
};

std::string plain_text(std::string_view text) {
  const std::string_view shown = first_characters(text, most_text_bytes);
  Picture picture(false);
  picture.add(shown);
  if (shown.size() < text.size()) {
    picture.add("\n… " + counted(text.size() - shown.size(), "more byte") + "\n");
  } else if (!shown.ends_with('\n')) {
    picture.add("\n");
  }
  return picture.plain_text();
}

bool is_table(const Value& value) {
  const auto is_row = [](const Value& item) { return item.is(ValueKind::record); };
  return value.is(ValueKind::list) && !value.items().empty() &&
         std::ranges::all_of(value.items(), is_row) && !is_leaf(value.items().front());
}

} // namespace

std::string result_text(const Value& value, WindowSize window, bool colour) {
  if (value.is(ValueKind::string)) {
    return plain_text(value.as_text());
  }
  // The entry and the next prompt take a row each.
  const WindowSize room{window.columns, std::max<std::size_t>(window.rows, 12) - 2};
  if (is_table(value)) {
    return codec::table_text(value,
                             {.width = room.columns, .rows = room.rows - 3, .bold_header = colour});
  }
  for (const Reach reach : reaches) {
    if (auto text = NestedPrinter(reach, room).print(value)) {
      return *text;
    }
  }
  return {};
}

} // namespace leat::repl
