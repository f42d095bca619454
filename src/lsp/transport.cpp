#include "lsp/transport.hpp"

#include "base/text.hpp"
#include "shell/output.hpp"
#include "shell/shell.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <strings.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>

namespace leat::lsp {
namespace {

constexpr std::size_t largest_header = 4096;
constexpr std::size_t largest_message = std::size_t{1} << 30U;
constexpr std::string_view header_end = "\r\n\r\n";

std::size_t content_length(std::string_view header) {
  constexpr std::string_view field = "content-length:";
  for (std::string_view rest = header; !rest.empty();) {
    const std::string_view line = rest.substr(0, rest.find("\r\n"));
    rest.remove_prefix(std::min(line.size() + 2, rest.size()));
    if (line.size() < field.size() ||
        ::strncasecmp(line.begin(), field.begin(), field.size()) != 0) {
      continue;
    }
    const std::string_view digits =
        line.substr(std::min(line.find_first_not_of(" \t", field.size()), line.size()));
    std::size_t length = 0;
    if (std::from_chars(digits.begin(), digits.end(), length).ec != std::errc() ||
        length > largest_message) {
      throw BrokenFraming(fmt::format("`{}` is not a length up to 1 GiB", excerpt(digits)));
    }
    return length;
  }
  throw BrokenFraming(fmt::format("the header `{}` has no Content-Length", excerpt(header)));
}

} // namespace

bool Transport::read_more() {
  std::array<char, 65536> bytes; // NOLINT(*-member-init): `read` fills what is used
  const auto count =
      shell_.blocking([&] { return ::read(STDIN_FILENO, bytes.data(), bytes.size()); });
  if (count <= 0) {
    return false;
  }
  buffer_.erase(0, consumed_);
  consumed_ = 0;
  buffer_.append(bytes.data(), static_cast<std::size_t>(count));
  return true;
}

std::optional<std::string_view> Transport::receive() {
  const auto unread = [&] { return std::string_view(buffer_).substr(consumed_); };
  while (!unread().substr(0, largest_header).contains(header_end)) {
    const bool too_long = unread().size() >= largest_header;
    if (!too_long && read_more()) {
      continue;
    }
    if (unread().find_first_not_of("\r\n") == std::string_view::npos) {
      return std::nullopt;
    }
    throw BrokenFraming(fmt::format("`{}` is not a message header", excerpt(unread())));
  }
  const std::size_t header_size = unread().find(header_end);
  const std::size_t length = content_length(unread().substr(0, header_size));
  consumed_ += header_size + header_end.size();
  while (unread().size() < length) {
    if (!read_more()) {
      throw BrokenFraming("the input ended inside a message");
    }
  }
  const std::string_view message = unread().substr(0, length);
  consumed_ += length;
  return message;
}

bool Transport::has_more() const {
  pollfd input{.fd = STDIN_FILENO, .events = POLLIN};
  return consumed_ < buffer_.size() || (::poll(&input, 1, 0) > 0 && (input.revents & POLLIN) != 0);
}

void Transport::send(std::string_view message) {
  shell::Output& output = shell_.output();
  output.write(fmt::format("Content-Length: {}{}", message.size(), header_end));
  output.write(message);
  output.flush();
}

} // namespace leat::lsp
