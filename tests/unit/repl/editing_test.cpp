#include "base/text.hpp"
#include "repl/display/picture.hpp"
#include "repl/editing/actions.hpp"
#include "repl/editing/editor.hpp"
#include "repl/editing/graphemes.hpp"
#include "repl/editing/view.hpp"
#include "repl/history/history_file.hpp"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <deque>
#include <string>
#include <vector>

namespace leat::repl {
namespace {

using os::canonical_key_name;
using os::Key;
using os::KeyDecoder;

/// A language in which only braces matter.
class BraceAdvisor final : public Advisor {
public:
  std::vector<Highlight> highlight(std::string_view /*text*/) override { return {}; }

  bool is_open(std::string_view text) override { return depth_after(text) > 0; }

  std::optional<std::size_t> depth_after(std::string_view text) override {
    return std::max<std::ptrdiff_t>(0,
                                    std::ranges::count(text, '{') - std::ranges::count(text, '}'));
  }

  std::optional<Problem> find_problem(std::string_view /*text*/) override { return {}; }

  Completions complete(std::string_view /*text*/, std::size_t cursor) override {
    return {cursor, {{"alpha", "alpha", " "}, {"also", "also", " "}}};
  }
};

std::vector<Key> decode_keys(std::string_view bytes) {
  KeyDecoder decoder;
  std::vector<Key> keys;
  for (const char byte : bytes) {
    if (auto key = decoder.feed(byte)) {
      keys.push_back(*key);
    }
  }
  if (decoder.is_undecided()) {
    keys.push_back(decoder.flush());
  }
  return keys;
}

struct Typist {
  BraceAdvisor advisor;
  History history{""};
  std::deque<std::string> kill_ring;
  Editor editor{.advisor = advisor, .history = history, .kill_ring = kill_ring};

  Typist() {
    for (const char* entry : {"make test", "cp 'a b' 'c d'", "Make all", "make test"}) {
      EXPECT_TRUE(history.add(entry));
    }
  }

  /// The text, with a bar at the cursor.
  std::string type(std::string_view bytes) {
    for (const Key& key : decode_keys(bytes)) {
      editor.press(key);
    }
    return std::string(editor.buffer.text()).insert(editor.buffer.cursor(), "|");
  }
};

TEST(Keys, HaveTheNamesThatBindingsUse) {
  const std::vector<std::pair<std::string_view, std::string_view>> sent = {
      {"\001", "ctrl-a"},          {"\037", "ctrl-_"},      {"\033b", "alt-b"},
      {"\033[1;5D", "ctrl-left"},  {"\033OA", "up"},        {"\033[3~", "delete"},
      {"\033\033[C", "alt-right"}, {"\033[Z", "shift-tab"}, {"\033", "escape"},
      {"\033\r", "alt-enter"},     {"\033é", "alt-é"},      {"\033[24;2~", "shift-f12"}};
  for (const auto& [bytes, name] : sent) {
    EXPECT_EQ(decode_keys(bytes), (std::vector<Key>{{std::string(name), ""}}));
    EXPECT_EQ(canonical_key_name(name), name);
  }
  EXPECT_EQ(canonical_key_name("Ctrl-Alt-T"), "alt-ctrl-t");
  EXPECT_EQ(canonical_key_name("ctrl-1"), std::nullopt);
}

TEST(Keys, APasteIsOneKey) {
  EXPECT_EQ(decode_keys("\033[200~a\r\nb\r\t\003\033[201~"),
            (std::vector<Key>{{"paste", "a\nb\n\t\003"}}));
}

TEST(Editor, KeysEditAsInEmacs) {
  const std::vector<std::pair<std::string_view, std::string_view>> results = {
      {"one two\001\033d\005\031", " twoone|"},
      {"a b c\027\027\031\031", "a b cb c|"},
      {"a\025b\025\031\033y", "a|"},
      {"ab\024", "ba|"},
      {"one two\033t", "two one|"},
      {"one two\001\033c\033u", "One TWO|"},
      {"one two\037", "one|"},
      {"one two\027\037", "one two|"},
      {"one two\030\025\033/", "one two|"},
      {"xe\u0301\002", "x|e\u0301"},
      {"x👩‍🔬\177", "x|"},
      {"x {\ry\r}", "x {\n  y\n}|"},
      {"漢字 {\rz\020", "漢|字 {\n  z"},
      {"\020\020\020\016", "Make all|"},
      {"cp\020\016", "cp|"},
      {"x \033.\033.\033.", "x 'c d'|"},
      {"m\006", "make test|"},
      {"m\033f", "make|"},
      {"\022make\022", "Make all|"},
      {"\022Make\022", "Make all|"},
      {"x\022make\007", "x|"},
      {"\t", "al|"},
      {"{\r\t", "{\n    |"},
      {"\t\t\t\r", "also |"},
      {"\t\t\033", "al|"},
  };
  for (const auto& [bytes, result] : results) {
    EXPECT_EQ(Typist().type(bytes), result) << escape_controls(bytes);
  }
}

RC_GTEST_PROP(Editor, AnyKeysCanBeDrawnAndUndone, ()) {
  const std::vector<std::string> pieces = {"a",
                                           " ",
                                           "{",
                                           "}",
                                           "漢",
                                           "\u0301",
                                           "\xff",
                                           "\r",
                                           "\t",
                                           "\001",
                                           "\002",
                                           "\004",
                                           "\013",
                                           "\016",
                                           "\020",
                                           "\022",
                                           "\024",
                                           "\025",
                                           "\027",
                                           "\031",
                                           "\037",
                                           "\177",
                                           "\033t",
                                           "\033y",
                                           "\033.",
                                           "\033u",
                                           "\033/",
                                           "\033",
                                           "\033f",
                                           "\033[C",
                                           "\033[200~\033[2J\n\033[201~"};
  Typist typist;
  typist.editor.window.columns = *rc::gen::inRange<std::size_t>(2, 30);
  for (const auto& piece :
       *rc::gen::container<std::vector<std::string>>(rc::gen::elementOf(pieces))) {
    typist.type(piece);
    const Frame frame =
        live_view(Picture(false), typist.editor).lay_out(typist.editor.window.columns);
    RC_ASSERT(frame.cursor_row < frame.rows.size());
    RC_ASSERT(frame.cursor_column <= typist.editor.window.columns);
    RC_ASSERT(std::ranges::none_of(frame.rows,
                                   [](const Row& row) { return row.bytes.contains("\033[2J"); }));
  }
  for (int step = 0; step < 300; ++step) {
    typist.editor.buffer.undo();
  }
  RC_ASSERT(typist.editor.buffer.text().empty());
}

TEST(Picture, AWideCharacterNeverStraddlesRows) {
  Picture picture(false);
  picture.add("abc漢e\u0301f");
  picture.mark_cursor();
  const Frame frame = picture.lay_out(4);
  EXPECT_EQ(frame.rows, (std::vector<Row>{{"abc", true}, {"漢e\u0301f", true}, {" ", false}}));
  EXPECT_EQ(frame.cursor_row, 2);
}

RC_GTEST_PROP(HistoryFile, ARecordIsReadWholeOrNotAtAll, (std::string entry)) {
  std::erase(entry, '\0');
  const std::string record = history_record(entry, 1);
  RC_ASSERT(std::ranges::count(record, '\n') == 1);
  for (std::size_t size = 0; size < record.size(); ++size) {
    std::string read;
    const bool is_read = read_history_record(std::string_view(record).substr(0, size), read);
    RC_ASSERT(is_read == (size + 2 >= record.size()));
    RC_ASSERT(read == (is_read ? entry : ""));
  }
}

} // namespace
} // namespace leat::repl
