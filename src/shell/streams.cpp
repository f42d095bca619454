#include "shell/streams.hpp"

#include "os/folder.hpp"
#include "shell/shell.hpp"
#include "shell/system.hpp"
#include "value/text.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

namespace leat::shell {

namespace {

int empty_descriptor() {
  static const int descriptor = open_null_device(O_RDONLY).release();
  return descriptor;
}

} // namespace

Source::Source(int descriptor, std::string name)
    : descriptor_(descriptor), name_(std::move(name)) {}

Source::Source(os::Descriptor descriptor, std::string name)
    : owned_(std::move(descriptor)), descriptor_(owned_.get()), name_(std::move(name)) {}

Source::Source(Value text) : text_(std::move(text)), name_("the text after <<") {
  share(text_);
}

int Source::descriptor() {
  if (claimed_) {
    return empty_descriptor();
  }
  const std::scoped_lock lock(mutex_);
  if (!text_.is_unit()) {
    owned_ = needed_to("feed the text after `<<`", os::memory_file(text_.as_text()));
    descriptor_ = owned_.get();
    text_ = Value();
  }
  return descriptor_ >= 0 ? descriptor_ : empty_descriptor();
}

DescriptorSink::DescriptorSink(int descriptor, std::string name)
    : descriptor_(descriptor), name_(std::move(name)) {}

DescriptorSink::DescriptorSink(os::Descriptor descriptor, std::string name)
    : owned_(std::move(descriptor)), descriptor_(owned_.get()), name_(std::move(name)) {}

void DescriptorSink::append(std::string_view bytes, Shell* shell) {
  while (!bytes.empty()) {
    if (reader_is_gone_) {
      throw OutputClosed{};
    }
    const ssize_t count = ::write(descriptor_, bytes.data(), bytes.size());
    if (count >= 0) {
      bytes.remove_prefix(static_cast<std::size_t>(count));
    } else if (errno == EPIPE || errno == ECONNRESET) {
      throw OutputClosed{};
    } else if (errno == EAGAIN) {
      pollfd room{.fd = descriptor_, .events = POLLOUT};
      ::poll(&room, 1, -1);
    } else if (errno != EINTR) {
      throw system_failure("write to " + name_, errno);
    }
    if (shell != nullptr && !bytes.empty()) {
      shell->poll();
    }
  }
}

bool DescriptorSink::is_terminal() const {
  if (terminal_ < 0) {
    terminal_ = ::isatty(descriptor_);
  }
  return terminal_ == 1;
}

void DescriptorSink::close() {
  reader_is_gone_ = true;
  descriptor_ = -1;
  owned_.close();
}

void CaptureSink::append(std::string_view bytes, Shell* /*shell*/) {
  const std::scoped_lock lock(mutex_);
  if (bytes.size() > limit - size_) {
    throw Failure(failures::limit, "this captures more than 1 GiB of output",
                  "stream it instead: pipe it to `each-line` or `fold-lines`, or write `> file`");
  }
  append_text(text_, bytes);
  size_ = text_.as_text().size();
}

void CaptureSink::truncate(std::size_t size) {
  const std::scoped_lock lock(mutex_);
  shorten_text(text_, size);
  size_ = text_.as_text().size();
}

Value CaptureSink::take() {
  const std::scoped_lock lock(mutex_);
  size_ = 0;
  return std::exchange(text_, Value::string(""));
}

void HeldSink::append(std::string_view bytes, Shell* /*shell*/) {
  constexpr std::size_t most_in_memory = std::size_t{1} << 20U;
  const std::scoped_lock lock(mutex_);
  if (latest_.size() + bytes.size() <= (spilled_ ? Output::capacity : most_in_memory)) {
    latest_.append(bytes);
    return;
  }
  constexpr std::string_view action = "hold output in the temporary folder";
  if (!spilled_) {
    spilled_ = needed_to(action, os::scratch_file());
  }
  // An earlier write may have failed half way.
  ::lseek(spilled_.get(), static_cast<off_t>(spilled_size_), SEEK_SET);
  needed_to(action, os::write_all(spilled_.get(), latest_));
  needed_to(action, os::write_all(spilled_.get(), bytes));
  spilled_size_ += std::exchange(latest_, {}).size() + bytes.size();
}

std::uint64_t HeldSink::size() const {
  const std::scoped_lock lock(mutex_);
  return spilled_size_ + latest_.size();
}

std::string HeldSink::piece_at(std::uint64_t from, std::size_t most) const {
  const std::scoped_lock lock(mutex_);
  if (from >= spilled_size_) {
    return latest_.substr(from - spilled_size_, most);
  }
  std::string piece(std::min(most, spilled_size_ - from), '\0');
  if (::pread(spilled_.get(), piece.data(), piece.size(), static_cast<off_t>(from)) !=
      std::ssize(piece)) {
    throw system_failure("read held output back", EIO);
  }
  return piece;
}

void HeldSink::read(std::uint64_t from, std::uint64_t below,
                    const std::function<void(std::string_view)>& take) const {
  for (below = std::min(below, size()); from < below;) {
    const std::string piece = piece_at(from, std::min(below - from, Output::capacity));
    take(piece);
    from += piece.size();
  }
}

Streams Streams::standard() {
  return {.input = std::make_shared<Source>(STDIN_FILENO, "standard input"),
          .output = std::make_shared<DescriptorSink>(STDOUT_FILENO, "standard output"),
          .errors = std::make_shared<DescriptorSink>(STDERR_FILENO, "standard error")};
}

} // namespace leat::shell
