#include "os/descriptor.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>
#include <cstring>
#include <tuple>

namespace leat::os {

std::unexpected<int> last_error() {
  return std::unexpected(errno);
}

std::string describe_error(int error) {
  const char* words = ::strerrordesc_np(error);
  std::string text = words != nullptr ? words : "unknown error";
  if (std::islower(static_cast<unsigned char>(text[1])) != 0) {
    text[0] = static_cast<char>(std::tolower(static_cast<unsigned char>(text[0])));
  }
  return text;
}

void Descriptor::close() {
  if (number_ >= 0) {
    ::close(release());
  }
}

Result<Descriptor> adopt(int number) {
  if (number < 0) {
    return last_error();
  }
  return Descriptor(number);
}

Result<Pipe> make_pipe() {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) {
    return last_error();
  }
  return Pipe{.read_end = Descriptor(ends[0]), .write_end = Descriptor(ends[1])};
}

Result<Descriptor> duplicate(int descriptor) {
  auto copy = adopt(::fcntl(descriptor, F_DUPFD_CLOEXEC, 3));
  // This is how the kernel says that the limit allows no number so high.
  return !copy && copy.error() == EINVAL ? std::unexpected(EMFILE) : std::move(copy);
}

Result<Descriptor> memory_file(std::string_view bytes) {
  auto file = adopt(::memfd_create("leat", MFD_CLOEXEC));
  if (!file) {
    return file;
  }
  if (auto written = write_all(file->get(), bytes); !written) {
    return std::unexpected(written.error());
  }
  ::lseek(file->get(), 0, SEEK_SET);
  return file;
}

Result<void> write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor, bytes.data(), bytes.size());
    if (count >= 0) {
      bytes.remove_prefix(static_cast<std::size_t>(count));
    } else if (errno == EAGAIN) {
      pollfd room{.fd = descriptor, .events = POLLOUT};
      ::poll(&room, 1, -1);
    } else if (errno != EINTR) {
      return last_error();
    }
  }
  return {};
}

Result<void> append_whole(int descriptor, std::string_view record) {
  const ssize_t count = std::max<ssize_t>(::write(descriptor, record.data(), record.size()), 0);
  const Result<void> rest = write_all(descriptor, record.substr(static_cast<std::size_t>(count)));
  if (!rest && count > 0) {
    // Another writer may have added to the file since.
    const off_t end = ::lseek(descriptor, 0, SEEK_CUR);
    if (end == ::lseek(descriptor, 0, SEEK_END)) {
      std::ignore = ::ftruncate(descriptor, end - count);
    }
  }
  return rest;
}

Result<std::string> read_all(int descriptor) {
  std::string text;
  std::array<char, 16384> chunk;
  while (true) {
    const ssize_t count = ::read(descriptor, chunk.data(), chunk.size());
    if (count == 0) {
      return text;
    }
    if (count > 0) {
      text.append(chunk.data(), static_cast<std::size_t>(count));
    } else if (errno != EINTR) {
      return last_error();
    }
  }
}

std::string descriptor_path(int descriptor) {
  return "/proc/self/fd/" + std::to_string(descriptor);
}

bool has_hung_up(int descriptor) {
  pollfd state{.fd = descriptor, .events = 0};
  return ::poll(&state, 1, 0) == 1 && (state.revents & (POLLERR | POLLHUP)) != 0;
}

bool is_used_up(int descriptor) {
  pollfd state{.fd = descriptor, .events = POLLIN};
  return ::poll(&state, 1, 0) == 1 && state.revents == POLLHUP;
}

void reserve_standard_streams() {
  std::array<pollfd, 3> streams{{{.fd = 0}, {.fd = 1}, {.fd = 2}}};
  ::poll(streams.data(), streams.size(), 0);
  for (const pollfd& stream : streams) {
    if ((stream.revents & POLLNVAL) != 0) {
      // The lowest free number is this stream's, and the direction is the one it is never used in.
      ::open("/dev/null", stream.fd == STDIN_FILENO ? O_WRONLY : O_RDONLY);
    }
  }
}

} // namespace leat::os
