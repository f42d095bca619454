#include "repl/history/history_file.hpp"

#include "os/descriptor.hpp"
#include "os/folder.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <ctime>

namespace leat::repl {
namespace {

constexpr std::string_view record_start = "v1\t";

// A byte of the first is written as a backslash and the same letter of the second.
constexpr std::string_view escaped_bytes = "\\\n\t\r";
constexpr std::string_view escape_letters = "\\ntr";

os::Result<void> append_record(const std::string& path, std::string record) {
  const auto open_file = [&] {
    return os::adopt(::open(path.c_str(), O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC | O_NONBLOCK,
                            S_IRUSR | S_IWUSR));
  };
  auto file = open_file();
  if (!file && file.error() == ENOENT) {
    os::make_private_folders(path);
    file = open_file();
  }
  if (!file) {
    return std::unexpected(file.error());
  }
  struct stat status{};
  ::fstat(file->get(), &status);
  if (S_ISREG(status.st_mode) && (status.st_mode & (S_IRWXG | S_IRWXO)) != 0 &&
      ::fchmod(file->get(), S_IRUSR | S_IWUSR) != 0) {
    return os::last_error();
  }
  char last = '\n';
  if (status.st_size > 0 && ::pread(file->get(), &last, 1, status.st_size - 1) == 1 &&
      last != '\n') {
    record.insert(0, "\n");
  }
  // The kernel keeps one appending write whole, whoever else is writing.
  return os::write_all(file->get(), record);
}

} // namespace

std::string history_record(std::string_view entry, std::int64_t seconds) {
  std::string record(record_start);
  for (const char byte : entry) {
    if (const std::size_t special = escaped_bytes.find(byte); special != std::string_view::npos) {
      record += {'\\', escape_letters[special]};
    } else {
      record += byte;
    }
  }
  return record + fmt::format("\t{}\n", seconds);
}

bool read_history_record(std::string_view line, std::string& entries) {
  const std::size_t end = line.find('\t', record_start.size());
  if (!line.starts_with(record_start) || end == std::string_view::npos || line.contains('\0')) {
    return false;
  }
  std::string_view text = line.substr(record_start.size(), end - record_start.size());
  for (std::size_t mark = text.find('\\'); mark != std::string_view::npos && mark + 1 < text.size();
       mark = text.find('\\')) {
    const std::size_t special = escape_letters.find(text[mark + 1]);
    entries += text.substr(0, mark);
    entries += special == std::string_view::npos ? text[mark + 1] : escaped_bytes[special];
    text.remove_prefix(mark + 2);
  }
  entries += text;
  return true;
}

std::expected<void, std::string> append_to_history(const std::string& path,
                                                   std::string_view entry) {
  if (const auto written = append_record(path, history_record(entry, std::time(nullptr)));
      !written) {
    return std::unexpected(fmt::format("cannot save the history in {}: {}", path,
                                       os::describe_error(written.error())));
  }
  return {};
}

} // namespace leat::repl
