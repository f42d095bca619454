#include "repl/line_reader.hpp"

#include "repl/editing/view.hpp"

#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <utility>

namespace leat::repl {
namespace {

constexpr int no_time_limit = -1;
/// A longer gap after Escape makes it a key of its own.
constexpr int sequence_gap_milliseconds = 50;
/// A half-typed word is not called a mistake until the typing pauses.
constexpr int typing_pause_milliseconds = 150;

constexpr std::string_view paste_marks_on = "\x1b[?2004h";
constexpr std::string_view paste_marks_off = "\x1b[?2004l";
constexpr char interrupt_byte = '\x03';

} // namespace

WindowSize window_size(const shell::Terminal& terminal) {
  winsize size{};
  ::ioctl(terminal.descriptor(), TIOCGWINSZ, &size);
  return size.ws_col < 2 || size.ws_row == 0 ? WindowSize{} : WindowSize{size.ws_col, size.ws_row};
}

LineReader::LineReader(const shell::Terminal& terminal, int wake, Abilities abilities,
                       Editor& editor, std::string& typed_ahead)
    : terminal_(terminal), wake_(wake), abilities_(abilities), editor_(editor),
      typed_ahead_(typed_ahead) {}

void LineReader::show(Picture prompt) {
  prompt_ = std::move(prompt);
  if (abilities_.escapes) {
    terminal_.set_modes(terminal_.key_modes(false));
    editor_.window = window_size(terminal_);
    terminal_.write(screen_.begin(editor_.window, abilities_.colour).append(paste_marks_on));
    draw();
    return;
  }
  // Ctrl-C ends a line, as Enter does, so that one read serves both.
  termios modes = terminal_.usual_modes();
  modes.c_lflag &= ~static_cast<tcflag_t>(ISIG);
  modes.c_cc[VEOL] = interrupt_byte;
  terminal_.set_modes(modes);
  terminal_.write(prompt_.plain_text());
}

void LineReader::finish() {
  terminal_.restore();
  if (abilities_.escapes) {
    terminal_.write(std::string(paste_marks_off) +
                    screen_.finish(final_view(prompt_, editor_), window_size(terminal_)));
  } else if (editor_.verdict != Verdict::accept) {
    terminal_.write("\n");
  }
}

void LineReader::hide() {
  terminal_.write(screen_.erase(window_size(terminal_)).append(paste_marks_off));
}

void LineReader::step_aside() {
  terminal_.write(abilities_.escapes ? screen_.abandon(window_size(terminal_)) : "\n");
}

std::optional<std::string> LineReader::edit(const KeyTest& is_bound) {
  if (!abilities_.escapes) {
    edit_in_kernel();
    return std::nullopt;
  }
  while (editor_.is_editing()) {
    if (std::exchange(editor_.verdict, Verdict::keep_editing) == Verdict::clear_screen) {
      terminal_.write(screen_.clear());
    }
    Ready ready = wait(decoder_.is_undecided() ? sequence_gap_milliseconds : 0);
    if (ready == Ready::nothing && !decoder_.is_undecided()) {
      ready = decoder_.is_pasting() ? wait(no_time_limit) : draw_and_wait();
    }
    if (ready == Ready::wake) {
      break;
    }
    const std::optional<os::Key> key = ready == Ready::input ? read_key() : decoder_.flush();
    if (key && !editor_.search && is_bound(key->name)) {
      return key->name;
    }
    if (key) {
      editor_.press(*key);
    }
  }
  return std::nullopt;
}

/// The key is echoed first. All else is done a piece at a time, and only while no key waits.
LineReader::Ready LineReader::draw_and_wait() {
  draw();
  Ready ready = wait(0);
  while (ready == Ready::nothing && editor_.history.load_some()) {
    ready = wait(0);
  }
  if (ready != Ready::nothing) {
    return ready;
  }
  if (editor_.refresh_suggestion()) {
    draw();
  }
  if (checked_text_ != editor_.buffer.text()) {
    ready = wait(typing_pause_milliseconds);
    if (ready != Ready::nothing) {
      return ready;
    }
    checked_text_ = editor_.buffer.text();
    editor_.problem = editor_.advisor.find_problem(checked_text_);
    draw();
  }
  return wait(no_time_limit);
}

void LineReader::draw() {
  if (checked_text_ != editor_.buffer.text()) {
    editor_.problem.reset();
    checked_text_.clear();
  }
  editor_.window = window_size(terminal_);
  terminal_.write(screen_.draw(live_view(prompt_, editor_), editor_.window));
}

LineReader::Ready LineReader::wait(int milliseconds) const {
  if (!typed_ahead_.empty()) {
    return Ready::input;
  }
  std::array<pollfd, 2> watched = {{{terminal_.descriptor(), POLLIN, 0}, {wake_, POLLIN, 0}}};
  while (::poll(watched.data(), watched.size(), milliseconds) < 0 && errno == EINTR) {
  }
  if (watched[1].revents != 0) {
    return Ready::wake;
  }
  return watched[0].revents != 0 ? Ready::input : Ready::nothing;
}

/// Only a paste is read in bulk. The queue holds its bytes last first.
std::optional<char> LineReader::read_byte() {
  if (typed_ahead_.empty()) {
    typed_ahead_.resize(decoder_.is_pasting() ? 4096 : 1);
    const ssize_t count = ::read(terminal_.descriptor(), typed_ahead_.data(), typed_ahead_.size());
    typed_ahead_.resize(static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
    if (count <= 0) {
      const bool is_over = count == 0 || (errno != EINTR && errno != EAGAIN);
      editor_.verdict = is_over ? Verdict::end_of_input : editor_.verdict;
      return std::nullopt;
    }
    std::ranges::reverse(typed_ahead_);
  }
  const char byte = typed_ahead_.back();
  typed_ahead_.pop_back();
  return byte;
}

std::optional<os::Key> LineReader::read_key() {
  const std::optional<char> byte = read_byte();
  return byte ? decoder_.feed(*byte) : std::nullopt;
}

void LineReader::edit_in_kernel() {
  while (editor_.verdict == Verdict::keep_editing && wait(no_time_limit) == Ready::input) {
    const char byte = read_byte().value_or('\0');
    if (byte == interrupt_byte) {
      editor_.verdict = Verdict::cancel;
    } else if (byte == '\n' && !editor_.advisor.is_open(editor_.buffer.text())) {
      editor_.verdict = Verdict::accept;
    } else if (byte != '\0') {
      editor_.buffer.insert(std::string(1, byte));
      terminal_.write(byte == '\n' ? "... " : "");
    }
  }
}

} // namespace leat::repl
