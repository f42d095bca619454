#include "repl/history/history.hpp"

#include "repl/history/history_file.hpp"

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <unordered_set>
#include <utility>

namespace leat::repl {
namespace {

constexpr std::size_t piece_bytes = std::size_t{64} << 10U;
constexpr std::size_t most_loaded_bytes = std::size_t{32} << 20U;

char lower_case(char byte) {
  return byte >= 'A' && byte <= 'Z' ? static_cast<char>(byte - 'A' + 'a') : byte;
}

/// As `rfind`, at the speed of `memmem`, which only searches forwards: it takes ever larger windows
/// from the end until one holds a match.
std::size_t find_last(std::string_view text, std::string_view wanted) {
  std::size_t end = text.size();
  for (std::size_t size = 256; end > 0; size = std::min(size * 2, piece_bytes)) {
    const std::size_t begin = end - std::min(end, size);
    const std::string_view window = text.substr(begin, end - begin + wanted.size() - 1);
    if (memmem(window.data(), window.size(), wanted.data(), wanted.size()) != nullptr) {
      return begin + window.rfind(wanted);
    }
    end = begin;
  }
  return std::string_view::npos;
}

} // namespace

History::History(std::string path) : path_(std::move(path)) {
  std::error_code error;
  const std::size_t size = std::filesystem::file_size(path_, error);
  if (error) {
    return;
  }
  unread_bytes_ = std::min(size, most_loaded_bytes);
  file_.open(path_, std::ios::binary);
  file_.seekg(static_cast<std::streamoff>(size - unread_bytes_));
  entries_.reserve(unread_bytes_ + piece_bytes);
  folded_.reserve(unread_bytes_ + piece_bytes);
}

bool History::load_some() {
  if (is_loaded()) {
    return false;
  }
  std::string piece(std::min(unread_bytes_, piece_bytes), '\0');
  file_.read(piece.data(), static_cast<std::streamsize>(piece.size()));
  unread_bytes_ = file_ ? unread_bytes_ - piece.size() : 0;
  unfinished_line_.append(piece, 0, static_cast<std::size_t>(file_.gcount()));

  std::string_view rest = unfinished_line_;
  for (std::size_t end = rest.find('\n'); end != std::string_view::npos; end = rest.find('\n')) {
    entries_ += '\0';
    if (!read_history_record(rest.substr(0, end), entries_)) {
      entries_.pop_back();
    }
    rest.remove_prefix(end + 1);
  }
  unfinished_line_.erase(0, unfinished_line_.size() - rest.size());
  fold_new_entries();
  if (is_loaded()) {
    file_.close();
  }
  return !is_loaded();
}

void History::load_all() {
  while (load_some()) {
  }
}

void History::fold_new_entries() {
  const auto known = static_cast<std::ptrdiff_t>(folded_.size());
  folded_.resize(entries_.size());
  std::transform(entries_.begin() + known, entries_.end(), folded_.begin() + known, lower_case);
}

std::expected<void, std::string> History::add(std::string_view entry) {
  entry = entry.substr(0, entry.find_last_not_of('\n') + 1);
  if (entry.starts_with(' ') || entry.find_first_not_of(" \t\n") == std::string_view::npos) {
    return {};
  }
  load_all();
  const std::string stored = '\0' + std::string(entry);
  if (entries_.ends_with(stored)) {
    return {};
  }
  entries_ += stored;
  fold_new_entries();
  if (path_.empty()) {
    return {};
  }
  return append_to_history(path_, entry);
}

std::optional<History::Found> History::find(std::string_view wanted, Match match, Position before) {
  load_all();
  const bool at_start = match == Match::prefix || wanted.empty();
  const bool any_case = !at_start && std::ranges::equal(wanted, wanted, {}, lower_case);
  const std::string_view older = std::string_view(any_case ? folded_ : entries_).substr(0, before);
  const std::size_t found = find_last(older, std::string(at_start ? 1 : 0, '\0').append(wanted));
  if (found == std::string_view::npos) {
    return std::nullopt;
  }
  const Position position = entries_.rfind('\0', found);
  return Found{.position = position,
               .entry = &entries_[position + 1],
               .offset = at_start ? 0 : found - position - 1};
}

std::vector<std::string> History::distinct_entries() {
  load_all();
  std::vector<std::string> distinct;
  std::unordered_set<std::string_view> seen;
  for (std::string_view rest = entries_; !rest.empty();) {
    const Position position = rest.rfind('\0');
    if (seen.insert(rest.substr(position + 1)).second) {
      distinct.emplace_back(rest.substr(position + 1));
    }
    rest = rest.substr(0, position);
  }
  return distinct;
}

} // namespace leat::repl
