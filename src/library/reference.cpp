#include "library/reference.hpp"

#include "base/text.hpp"
#include "library/characters.hpp"
#include "library/library.hpp"
#include "value/failure.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

namespace leat::library {
namespace {

constexpr std::size_t help_width = 80;
constexpr std::size_t most_names_suggested = 8;

/// The first paragraph of the page; the notation is that of `shown_type`.
constexpr std::string_view page_opening = R"(# The library

Every builtin, with its type and an example. `help NAME` in a script or at the prompt, and
`leat help NAME`, show the same entries. `leat help --markdown` writes this page.

Data comes last, so that every function pipes: `take 2 $xs` is `$xs | take 2`.

One call builds a list of at most 134,217,728 elements, or a text of at most 1 GiB. A pattern that
backtracks without end, or searches for seconds without a match, fails rather than hangs.

| In a type | Means |
|---|---|
| `A -> B -> C` | Takes an `A` and a `B`, and gives a `C`. |
| `a`, `a:number` | Any type; any type of that kind. |
| `{a -> b}`, `{a}` | A block with a parameter; a block without. |
| `F[bytes,none] A` | Reads bytes, writes none, and gives an `A`. |
| `F[i,o] A` | Reads and writes whatever its block does. |
| `?a` | A door: the data must fit the way that the script uses it. |
| `[name: A, ...r]`, `[name?: A]` | A record that may have more fields; a field that may be left out. |
| `...scalar` | Any number of words. |

)";

std::string topic_title(const Topic& topic) {
  std::string title(topic.name);
  std::ranges::replace(title, '_', ' ');
  return title;
}

/// A name that starts with `_` serves leat itself.
std::vector<const vm::Builtin*> public_entries(const Topic& topic) {
  std::vector<const vm::Builtin*> entries;
  for (const vm::Builtin& entry : topic.entries()) {
    if (!entry.signature.name.starts_with('_')) {
      entries.push_back(&entry);
    }
  }
  return entries;
}

/// Without the marks that only tell the checker what becomes of a block's result.
std::string shown_type(const vm::Builtin& entry) {
  std::string type(entry.signature.type);
  for (const std::string_view mark : {"kept ", "dropped ", "!"}) {
    for (std::size_t at = type.find(mark); at != std::string::npos; at = type.find(mark)) {
      type.erase(at, mark.size());
    }
  }
  return type;
}

/// Fills lines with the words, after a heading as wide as the indent.
std::string wrapped(std::string_view heading, std::size_t indent, std::string_view words) {
  std::string text = fmt::format("{:{}}", heading, indent);
  std::size_t column = indent;
  for (const std::string_view word : words_of(words)) {
    if (column > indent) {
      const bool fits = column + 1 + word.size() <= help_width;
      text += fits ? " " : "\n" + std::string(indent, ' ');
      column = fits ? column + 1 : indent;
    }
    text += word;
    column += word.size();
  }
  return text + "\n";
}

std::string indented(std::string_view text) {
  std::string lines;
  while (!text.empty()) {
    lines.append("  ").append(take_line(text));
  }
  return lines.ends_with('\n') ? lines : lines + "\n";
}

std::string entry_help(const vm::Builtin& entry) {
  std::string text =
      fmt::format("{} : {}\n\n{}\nExample:\n{}", entry.signature.name, shown_type(entry),
                  wrapped("", 0, entry.summary), indented(entry.example));
  return entry.output.empty() ? text : text + "\nPrints:\n" + indented(entry.output);
}

std::string topic_help(const Topic& topic) {
  const std::vector<const vm::Builtin*> entries = public_entries(topic);
  std::size_t width = 0;
  for (const vm::Builtin* entry : entries) {
    width = std::max(width, entry->signature.name.size());
  }
  std::string text;
  for (const vm::Builtin* entry : entries) {
    text += wrapped(entry->signature.name, width + 2, entry->summary);
  }
  return text;
}

std::string overview() {
  std::size_t width = 0;
  for (const Topic& topic : topics()) {
    width = std::max(width, topic.name.size());
  }
  std::string text;
  for (const Topic& topic : topics()) {
    std::string names;
    for (const vm::Builtin* entry : public_entries(topic)) {
      names.append(entry->signature.name).append(" ");
    }
    text += names.empty() ? "" : wrapped(topic_title(topic), width + 2, names);
  }
  return text + "\n`help NAME` shows a builtin with an example, and `help TOPIC` a line on each.\n";
}

Failure no_such_entry(std::string_view name) {
  const std::string word = in_case(name, LetterCase::lower);
  std::vector<std::string_view> names;
  std::vector<std::string_view> related;
  for (const Topic& topic : topics()) {
    names.push_back(topic.name);
    for (const vm::Builtin* entry : public_entries(topic)) {
      names.push_back(entry->signature.name);
      if (names.back().contains(word)) {
        related.insert(
            std::ranges::find_if(related, [&](auto other) { return !other.contains(word); }),
            names.back());
      } else if (in_case(entry->summary, LetterCase::lower).contains(word)) {
        related.push_back(names.back());
      }
    }
  }
  std::string hint;
  if (const auto near = nearest_name(name, names); near && related.empty()) {
    hint = fmt::format("did you mean `{}`? ", *near);
  }
  related.resize(std::min(related.size(), most_names_suggested));
  for (const std::string_view other : related) {
    hint += fmt::format("{}`{}`{}", hint.empty() ? "see " : ", ", other,
                        other == related.back() ? "; " : "");
  }
  return {failures::bad_argument, fmt::format("help: the library has no `{}`", excerpt(name)),
          hint + "`help` lists every name, and `man` describes programs"};
}

std::string fenced(std::string_view label, std::string_view text) {
  return fmt::format("```{}\n{}{}```\n", label, text, text.ends_with('\n') ? "" : "\n");
}

/// An example that shows no output is one that cannot run just anywhere.
std::string entry_markdown(const vm::Builtin& entry) {
  const std::string type = shown_type(entry);
  return fmt::format(
      "\n### {0}\n\n{1}{2}{3}\n\n{4}\n\n{5}", entry.signature.name,
      type.contains('`') ? "`` " : "`", type, type.contains('`') ? " ``" : "`", entry.summary,
      entry.output.empty() ? fenced("leat check", entry.example)
                           : fenced("leat", entry.example) + fenced("output", entry.output));
}

} // namespace

std::string help_text(std::string_view name) {
  if (name.empty()) {
    return overview();
  }
  if (const program::BuiltinId id = builtins().find(name)) {
    return entry_help(builtins()[id]);
  }
  for (const Topic& topic : topics()) {
    if (topic.name == name || topic_title(topic) == name) {
      return topic_help(topic);
    }
  }
  throw no_such_entry(name);
}

std::string reference_page() {
  std::string contents = "| Topic | Builtins |\n|---|---|\n";
  std::string sections;
  for (const Topic& topic : topics()) {
    std::string title = topic_title(topic);
    title.replace(0, 1, in_case(title.substr(0, 1), LetterCase::upper));
    std::string links;
    std::string entries;
    for (const vm::Builtin* entry : public_entries(topic)) {
      links += fmt::format(" [`{0}`](#{0})", entry->signature.name);
      entries += entry_markdown(*entry);
    }
    if (!entries.empty()) {
      contents += fmt::format("| {} |{} |\n", title, links);
      sections += fmt::format("\n## {}\n{}", title, entries);
    }
  }
  return std::string(page_opening) + contents + sections;
}

} // namespace leat::library
