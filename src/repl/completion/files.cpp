#include "repl/completion/files.hpp"

#include "repl/completion/quoting.hpp"
#include "shell/program_search.hpp"
#include "syntax/spelling.hpp"
#include "value/text.hpp"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <optional>

namespace leat::repl {
namespace {

namespace fs = std::filesystem;

fs::path in_folder(const Surroundings& surroundings, const std::string& path) {
  return fs::path(surroundings.context.folder->path()) / path;
}

bool is_runnable_file(const fs::path& path) {
  std::error_code ignored;
  return ::access(path.c_str(), X_OK) == 0 && fs::is_regular_file(path, ignored);
}

std::vector<fs::directory_entry> entries_of(const fs::path& folder) {
  std::vector<fs::directory_entry> entries;
  std::error_code error;
  for (fs::directory_iterator next(folder, error); !error && next != fs::directory_iterator();
       next.increment(error)) {
    entries.push_back(*next);
  }
  return entries;
}

/// The text of a word's node, if it can be known without running anything.
std::optional<std::string> known_text(const Surroundings& surroundings, const syntax::Tree& tree,
                                      syntax::NodeId node) {
  using syntax::Kind;
  const Kind kind = tree[node].kind;
  if (kind == Kind::home) {
    return std::string(surroundings.context.variable("HOME").value_or(""));
  }
  if (kind == Kind::text) {
    return std::string(tree[node].text);
  }
  if (kind == Kind::variable) {
    const std::optional<Value> value = surroundings.value_of(tree[node].text);
    return value && value->is(ValueKind::string) ? std::optional(scalar_text(*value))
                                                 : std::nullopt;
  }
  if (kind != Kind::word && kind != Kind::interpolation) {
    return std::nullopt;
  }
  std::string text;
  for (const syntax::NodeId piece : tree.children(node)) {
    const std::optional<std::string> more = known_text(surroundings, tree, piece);
    if (!more) {
      return std::nullopt;
    }
    text += *more;
  }
  return text;
}

/// What a half-typed word stands for, as the parser reads it. A last letter keeps an empty word or
/// a numeral from being read as anything but text.
std::optional<std::string> read_word(const Surroundings& surroundings, std::string_view word,
                                     char open_quote) {
  const std::string closer(open_quote == 0 ? 0 : 1, open_quote);
  const syntax::Tree tree = parse_entry("cat " + std::string(word) + closer + "'x'");
  if (!tree.diagnostics.empty()) {
    return std::nullopt;
  }
  const syntax::NodeId call = tree.child(tree.root, 0);
  std::optional<std::string> text = known_text(surroundings, tree, tree.children(call).back());
  if (text) {
    text->pop_back();
  }
  return text;
}

/// Where the word's last part is written, and how a name is spelled there.
struct PartSpelling {
  /// Before the name, to open a quote that the part itself opened.
  std::string opening;
  char quote = 0;
  bool starts_word = false;
};

Candidate path_candidate(const std::string& name, bool is_folder, const PartSpelling& spelling) {
  const std::string label = is_folder ? name + "/" : name;
  const bool looks_like_flag = spelling.starts_word && name.starts_with('-');
  const bool may_be_no_text =
      !looks_like_flag && syntax::bare_word_kind(name) != syntax::Kind::text;
  std::string text = spell_text(looks_like_flag ? "./" + label : label, spelling.quote);
  if (spelling.starts_word && spelling.quote == 0 && !is_folder && may_be_no_text) {
    text = "'" + name + "'";
  }
  const std::string closing(spelling.quote == 0 ? 0 : 1, spelling.quote);
  return {.label = label,
          .text = spelling.opening + text,
          .ending = is_folder ? "" : closing + " ",
          .role = is_folder ? Role::folder : Role::plain};
}

} // namespace

Completions complete_path(const Surroundings& surroundings, const Outline& outline,
                          std::size_t word_begin, PathFilter filter) {
  const std::string_view text = outline.source->text();
  const std::string_view word = text.substr(word_begin);
  if (word == "~" || word == "..") {
    return {word_begin, {{.text = std::string(word) + "/"}}};
  }
  const std::optional<std::string> path = read_word(surroundings, word, outline.open_quote());
  const std::size_t part_begin = word_begin + word.rfind('/') + 1;
  if (!path || path->contains('/') != word.contains('/')) {
    return {};
  }
  const char outer_quote = Outline(text.substr(0, part_begin)).open_quote();
  const bool opens_quote = outer_quote == 0 && outline.open_quote() != 0;
  const PartSpelling spelling{.opening = std::string(opens_quote ? 1 : 0, outline.open_quote()),
                              .quote = opens_quote ? outline.open_quote() : outer_quote,
                              .starts_word = part_begin == word_begin};

  const std::string start = path->substr(path->rfind('/') + 1);
  Completions completions{.begin = part_begin};
  for (const auto& entry :
       entries_of(in_folder(surroundings, path->substr(0, path->rfind('/') + 1)))) {
    const std::string name = entry.path().filename();
    if (!starts_in_any_case(name, start) || (start.empty() && name.starts_with('.'))) {
      continue;
    }
    std::error_code ignored;
    const bool is_folder = entry.is_directory(ignored);
    if (is_folder || filter == PathFilter::any ||
        (filter == PathFilter::programs && is_runnable_file(entry.path()))) {
      completions.candidates.push_back(path_candidate(name, is_folder, spelling));
    }
  }
  keep_matching(completions.candidates, start);
  sort_by_label(completions.candidates);
  return completions;
}

std::vector<std::string> programs_starting_with(const Surroundings& surroundings,
                                                std::string_view start) {
  std::vector<std::string> names = shell::program_names(surroundings.context);
  std::erase_if(names, [&](const std::string& name) {
    return !starts_in_any_case(name, start) || !is_program(surroundings, name);
  });
  return names;
}

bool is_program(const Surroundings& surroundings, const std::string& name) {
  const std::optional<std::string> path = name.contains('/')
                                              ? read_word(surroundings, name, 0)
                                              : shell::find_program(surroundings.context, name);
  return path && is_runnable_file(in_folder(surroundings, *path));
}

} // namespace leat::repl
