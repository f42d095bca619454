// The entries of earlier sessions and of this one, and searches through them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <expected>
#include <fstream>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace leat::repl {

/// Searches run over one block of text, in which a NUL stands before each entry.
class History {
public:
  /// Where an entry lies. Older entries have smaller positions.
  using Position = std::size_t;
  static constexpr Position newest = SIZE_MAX;

  enum class Match : std::uint8_t {
    prefix,
    /// Anywhere, and in either letter case if the wanted text has no capital.
    anywhere,
  };

  struct Found {
    Position position = 0;
    std::string entry;
    /// Where the wanted text starts in the entry.
    std::size_t offset = 0;
  };

  /// Reads nothing yet. With an empty path, nothing is kept.
  explicit History(std::string path);

  /// Reads a piece of the file small enough not to delay a key. False once there is no more.
  bool load_some();

  bool is_loaded() const { return unread_bytes_ == 0; }

  /// Skips an entry that is blank, starts with a space or repeats the last.
  std::expected<void, std::string> add(std::string_view entry);

  /// The newest match that is older than `before`.
  std::optional<Found> find(std::string_view wanted, Match match, Position before = newest);

  /// Newest first, each once.
  std::vector<std::string> distinct_entries();

private:
  void load_all();
  void fold_new_entries();

  std::string path_;
  std::ifstream file_;
  std::size_t unread_bytes_ = 0;
  std::string unfinished_line_;
  std::string entries_;
  /// `entries_` in lower case.
  std::string folded_;
};

} // namespace leat::repl
