#include "shell/input.hpp"

#include "shell/files.hpp"
#include "shell/jobs/job_control.hpp"
#include "shell/shell.hpp"
#include "value/text.hpp"

#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

namespace leat::shell {

Input::Input(Shell& shell) : Input(shell, shell.scope().streams.input) {}

Input::Input(Shell& shell, std::shared_ptr<Source> source)
    : shell_(shell), source_(std::move(source)) {
  if (source_->claimed_.exchange(true)) {
    source_ = std::make_shared<Source>();
  }
  const std::scoped_lock lock(source_->mutex_);
  descriptor_ = source_->descriptor_;
  text_ = std::move(source_->text_);
  if (!text_.is_unit()) {
    unread_text_ = text_.as_text();
  }
  struct stat status{};
  may_wait_ = descriptor_ >= 0 && (::fstat(descriptor_, &status) != 0 || !S_ISREG(status.st_mode));
}

Input::~Input() {
  if (!unread_text_.empty()) {
    const std::scoped_lock lock(source_->mutex_);
    source_->text_ = Value::string(unread_text_);
    share(source_->text_);
  }
  source_->claimed_ = false;
}

const std::string& Input::name() const {
  static const std::string nothing = "the empty input";
  return source_->name_.empty() ? nothing : source_->name_;
}

bool Input::is_terminal() const {
  return may_wait_ && ::isatty(descriptor_) == 1;
}

bool Input::is_ready() const {
  if (!may_wait_) {
    return descriptor_ >= 0 || !unread_text_.empty();
  }
  int waiting = 0;
  return ::ioctl(descriptor_, FIONREAD, &waiting) == 0 && waiting > 0;
}

std::size_t Input::read_descriptor(std::span<char> into) {
  shell_.poll();
  if (may_wait_) {
    shell_.flush();
  }
  JobControl* job = shell_.scope().job && is_terminal() ? shell_.scope().job.get() : nullptr;
  const auto read_once = [&] {
    if (job != nullptr) {
      job->claim_terminal();
    }
    return ::read(descriptor_, into.data(), into.size());
  };
  ssize_t count = shell_.blocking(read_once);
  while (count < 0 && errno == EAGAIN) {
    pollfd ready{.fd = descriptor_, .events = POLLIN};
    shell_.blocking([&] { return ::poll(&ready, 1, -1); });
    count = shell_.blocking(read_once);
  }
  if (count < 0) {
    const int error = errno;
    throw system_failure("read " + name(), error);
  }
  if (count == 0 && source_->confirm_end) {
    source_->confirm_end(shell_);
  }
  return static_cast<std::size_t>(count);
}

std::string_view Input::next() {
  if (descriptor_ < 0) {
    return std::exchange(unread_text_, {});
  }
  if (!chunk_) {
    // NOLINTNEXTLINE(modernize-avoid-c-arrays)
    chunk_ = std::make_unique_for_overwrite<char[]>(Output::capacity);
  }
  return {chunk_.get(), read_descriptor({chunk_.get(), Output::capacity})};
}

std::size_t Input::read(std::span<char> into) {
  if (descriptor_ >= 0) {
    return read_descriptor(into);
  }
  const std::size_t count = unread_text_.copy(into.data(), into.size());
  unread_text_.remove_prefix(count);
  return count;
}

std::size_t Input::fill(std::span<char> into) {
  // An interrupt is noticed between reads.
  constexpr std::size_t most_at_once = std::size_t{16} << 20U;
  std::size_t filled = 0;
  while (filled < into.size()) {
    const std::size_t count =
        read(into.subspan(filled, std::min(into.size() - filled, most_at_once)));
    if (count == 0) {
      break;
    }
    filled += count;
  }
  return filled;
}

std::string Input::read_line() {
  if (descriptor_ < 0) {
    const std::size_t end = std::min(unread_text_.find('\n'), unread_text_.size());
    std::string line(unread_text_.substr(0, end + 1));
    unread_text_.remove_prefix(line.size());
    return line;
  }
  std::string line;
  for (char byte = 0; byte != '\n' && read_descriptor({&byte, 1}) == 1;) {
    line += byte;
  }
  return line;
}

Value Input::read_all() {
  if (!text_.is_unit() && unread_text_.size() == text_.as_text().size()) {
    unread_text_ = {};
    return text_;
  }
  const auto refuse_beyond_limit = [&](std::uint64_t size) {
    if (size > CaptureSink::limit) {
      throw Failure(failures::limit, name() + " is more than the 1 GiB that one value can hold",
                    "stream it instead, with `each-line` or `fold-lines`");
    }
  };
  const std::uint64_t expected = unread_size().value_or(0);
  refuse_beyond_limit(expected);
  Value all = blank_string(expected);
  shorten_text(all, fill(own_bytes(all)));
  for (std::string_view chunk = next(); !chunk.empty(); chunk = next()) {
    refuse_beyond_limit(all.as_text().size() + chunk.size());
    append_text(all, chunk);
  }
  return all;
}

std::optional<std::uint64_t> Input::unread_size() const {
  struct stat status{};
  if (descriptor_ < 0 || may_wait_ || ::fstat(descriptor_, &status) != 0) {
    return std::nullopt;
  }
  // The kernel's own files claim to be empty, or to fill a page that they have no blocks for.
  const off_t offset = ::lseek(descriptor_, 0, SEEK_CUR);
  if (offset < 0 || offset >= status.st_size || status.st_blocks == 0) {
    return std::nullopt;
  }
  return static_cast<std::uint64_t>(status.st_size - offset);
}

} // namespace leat::shell
