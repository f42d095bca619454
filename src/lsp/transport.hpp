// The protocol's framing: a `Content-Length` header, an empty line, and that many bytes.
#pragma once

#include <cstddef>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace leat::shell {
class Shell;
}

namespace leat::lsp {

/// The input is not framed as the protocol says, so no later message can be found.
class BrokenFraming : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

class Transport {
public:
  explicit Transport(shell::Shell& shell) : shell_(shell) {}

  /// The next message, which lasts until the next call, or nothing at the end of the input.
  std::optional<std::string_view> receive();

  /// Whether more input has already arrived.
  bool has_more() const;

  void send(std::string_view message);

private:
  bool read_more();

  shell::Shell& shell_;
  std::string buffer_;
  std::size_t consumed_ = 0;
};

} // namespace leat::lsp
