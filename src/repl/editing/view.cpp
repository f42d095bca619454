#include "repl/editing/view.hpp"

#include "repl/editing/motions.hpp"

#include <algorithm>
#include <string>
#include <vector>

namespace leat::repl {
namespace {

/// A style for each byte of the text.
std::vector<Style> syntax_styles(const Editor& editor) {
  std::vector<Style> styles(editor.buffer.text().size());
  for (const auto& [span, role] : editor.advisor.highlight(editor.buffer.text())) {
    std::fill(styles.begin() + span.begin, styles.begin() + span.end, Style{role});
  }
  return styles;
}

void underline(std::vector<Style>& styles, Span span) {
  for (std::size_t at = span.begin; at < std::min<std::size_t>(span.end, styles.size()); ++at) {
    styles[at].underlined = true;
  }
}

/// Later lines stand under the first, unless the prompt is too wide to spare the room.
void add_text(Picture& picture, const Editor& editor, const std::vector<Style>& styles) {
  const std::string_view text = editor.buffer.text();
  const std::size_t cursor = editor.buffer.cursor();
  const std::size_t prompt_width = picture.line_width();
  const std::string margin(prompt_width * 3 <= editor.window.columns ? prompt_width : 2, ' ');
  for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end) {
    if (begin == cursor) {
      picture.mark_cursor();
    }
    end = begin + 1;
    if (text[begin] == '\n') {
      picture.add("\n" + margin);
      continue;
    }
    while (end < text.size() && end != cursor && text[end] != '\n' &&
           styles[end] == styles[begin]) {
      ++end;
    }
    picture.add(text.substr(begin, end - begin), styles[begin]);
  }
  if (editor.buffer.at_end()) {
    picture.mark_cursor();
  }
}

void add_search(Picture& picture, const Search& search) {
  const bool failed = search.walk.current() == nullptr && !search.walk.wanted().empty();
  picture.add(failed ? "\nno match in history: " : "\nsearch history: ",
              {failed ? Role::problem : Role::detail});
  picture.add(search.walk.wanted());
  picture.mark_cursor();
}

} // namespace

Picture live_view(Picture prompt, const Editor& editor) {
  std::vector<Style> styles = syntax_styles(editor);
  if (const History::Found* found = editor.search ? editor.search->walk.current() : nullptr) {
    std::fill_n(styles.begin() + static_cast<std::ptrdiff_t>(found->offset),
                editor.search->walk.wanted().size(), Style{Role::selected});
  } else if (editor.problem) {
    std::ranges::for_each(editor.problem->spans, [&](Span span) { underline(styles, span); });
  }
  add_text(prompt, editor, styles);

  const std::string_view rest = editor.suggested_rest();
  const std::size_t first_line = line_end(rest, 0);
  prompt.add(rest.substr(0, first_line), {Role::suggestion});
  prompt.add(first_line < rest.size() ? "…" : "", {Role::suggestion});

  if (editor.search) {
    add_search(prompt, *editor.search);
  } else if (editor.menu) {
    editor.menu->draw(prompt, editor.window);
  } else if (editor.problem) {
    prompt.add("\n" + fit_to_width(editor.problem->message, editor.window.columns - 1),
               {Role::detail});
  }
  return prompt;
}

Picture final_view(Picture prompt, const Editor& editor) {
  add_text(prompt, editor, syntax_styles(editor));
  prompt.add(editor.verdict == Verdict::cancel ? "^C" : "", {Role::detail});
  return prompt;
}

} // namespace leat::repl
