#include "os/glob.hpp"

#include "os/folder.hpp"

#include <fcntl.h>

#include <algorithm>
#include <cerrno>
#include <optional>
#include <span>

namespace leat::os {

namespace {

/// Removes and gives the first character. UTF-8 sequences order as their characters do.
std::string_view take_character(std::string_view& text) {
  std::size_t size = 1;
  while (size < text.size() && (static_cast<unsigned char>(text[0]) & 0xC0U) == 0xC0U &&
         (static_cast<unsigned char>(text[size]) & 0xC0U) == 0x80U) {
    ++size;
  }
  const std::string_view character = text.substr(0, size);
  text.remove_prefix(size);
  return character;
}

std::string_view take_literal(std::string_view& pattern) {
  if (pattern.size() > 1 && pattern.front() == '\\') {
    pattern.remove_prefix(1);
  }
  return take_character(pattern);
}

/// Removes a `[…]` and tests the character against it. Gives nothing if it is never closed.
std::optional<bool> take_class(std::string_view& pattern, std::string_view character) {
  std::string_view rest = pattern.substr(1);
  const bool negated = rest.starts_with('!') || rest.starts_with('^');
  rest.remove_prefix(negated ? 1 : 0);
  bool found = false;
  for (bool first = true; !rest.empty(); first = false) {
    if (rest.front() == ']' && !first) {
      pattern = rest.substr(1);
      return found != negated;
    }
    const std::string_view low = take_literal(rest);
    std::string_view high = low;
    if (rest.size() > 1 && rest[0] == '-' && rest[1] != ']') {
      rest.remove_prefix(1);
      high = take_literal(rest);
    }
    found = found || (low <= character && character <= high);
  }
  return std::nullopt;
}

bool take_match(std::string_view& pattern, std::string_view character) {
  if (pattern.front() == '?') {
    pattern.remove_prefix(1);
    return true;
  }
  if (pattern.front() == '[') {
    if (const auto found = take_class(pattern, character)) {
      return *found;
    }
  }
  return take_literal(pattern) == character;
}

/// The one name that a pattern without wildcards stands for.
std::optional<std::string> plain_name(std::string_view pattern) {
  std::string name;
  while (!pattern.empty()) {
    if (std::string_view("*?[").contains(pattern.front())) {
      return std::nullopt;
    }
    name += take_literal(pattern);
  }
  return name;
}

class Expansion {
public:
  using Segments = std::span<const std::string_view>;

  explicit Expansion(const PathOpener& open) : open_(open) {}

  /// The prefix is empty, or ends in `/`.
  void walk(const std::string& prefix, Segments segments) {
    if (const auto name = plain_name(segments.front())) {
      if (segments.size() > 1) {
        walk(prefix + *name + '/', segments.subspan(1));
      } else if (const std::string path = prefix + *name; open(path, O_PATH | O_NOFOLLOW)) {
        matches.push_back(path);
      }
    } else {
      walk_entries(prefix, segments, list(prefix));
    }
  }

  std::vector<std::string> matches;
  std::optional<GlobError> error;

private:
  using Entries = std::vector<FolderEntry>;

  void walk_entries(const std::string& prefix, Segments segments, const Entries& entries) {
    if (segments.front() == "**") {
      walk_any_depth(prefix, segments, entries);
      return;
    }
    for (const FolderEntry& entry : entries) {
      if (!glob_matches(segments.front(), entry.name)) {
        continue;
      }
      if (segments.size() == 1) {
        matches.push_back(prefix + entry.name);
      } else if (entry.type != FolderEntry::Type::other) {
        walk(prefix + entry.name + '/', segments.subspan(1));
      }
    }
  }

  void walk_any_depth(const std::string& prefix, Segments segments, const Entries& entries) {
    const Segments rest = segments.subspan(1);
    if (!rest.empty() && plain_name(rest.front())) {
      walk(prefix, rest);
    } else if (!rest.empty()) {
      walk_entries(prefix, rest, entries);
    }
    for (const FolderEntry& entry : entries) {
      if (entry.name.starts_with('.')) {
        continue;
      }
      if (rest.empty()) {
        matches.push_back(prefix + entry.name);
      }
      if (entry.type == FolderEntry::Type::folder) {
        walk(prefix + entry.name + '/', segments);
      }
    }
  }

  Descriptor open(const std::string& path, int flags) {
    auto file = open_(path, flags);
    if (file) {
      return std::move(*file);
    }
    note(path, file.error());
    return {};
  }

  Entries list(const std::string& prefix) {
    const std::string path = prefix.empty() ? "." : prefix;
    const Descriptor folder = open(path, O_RDONLY | O_DIRECTORY);
    auto entries = folder ? list_folder(folder.get()) : Entries();
    if (!entries) {
      note(path, entries.error());
      return {};
    }
    return std::move(*entries);
  }

  void note(const std::string& path, int number) {
    if (number != ENOENT && number != ENOTDIR && number != EACCES && number != ELOOP) {
      error = GlobError{.path = path, .error = number};
    }
  }

  const PathOpener& open_;
};

} // namespace

bool glob_matches(std::string_view pattern, std::string_view name) {
  if (name.starts_with('.') && !pattern.starts_with('.') && !pattern.starts_with("\\.")) {
    return false;
  }
  // Only the latest `*` is ever retried, which keeps the time quadratic at worst.
  std::optional<std::pair<std::string_view, std::string_view>> retry;
  while (!name.empty()) {
    if (pattern.starts_with('*')) {
      pattern.remove_prefix(1);
      retry = {pattern, name};
    } else if (pattern.empty() || !take_match(pattern, take_character(name))) {
      if (!retry) {
        return false;
      }
      take_character(retry->second);
      pattern = retry->first;
      name = retry->second;
    }
  }
  return pattern.find_first_not_of('*') == std::string_view::npos;
}

std::expected<std::vector<std::string>, GlobError> glob(std::string_view pattern,
                                                        const PathOpener& open) {
  std::vector<std::string_view> segments;
  for (std::size_t start = 0; start <= pattern.size();) {
    const std::size_t end = std::min(pattern.find('/', start), pattern.size());
    const std::string_view segment = pattern.substr(start, end - start);
    if (segment != "**" || segments.empty() || segments.back() != "**") {
      segments.push_back(segment);
    }
    start = end + 1;
  }
  Expansion expansion(open);
  expansion.walk("", segments);
  if (expansion.error) {
    return std::unexpected(*expansion.error);
  }
  std::vector<std::string> matches = std::move(expansion.matches);
  std::ranges::sort(matches);
  matches.erase(std::ranges::unique(matches).begin(), matches.end());
  return matches;
}

std::string quote_glob(std::string_view text) {
  std::string pattern;
  for (const char character : text) {
    if (std::string_view("*?[\\").contains(character)) {
      pattern += '\\';
    }
    pattern += character;
  }
  return pattern;
}

} // namespace leat::os
