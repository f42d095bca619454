// The one frame codec: a 32-bit big-endian length, then that many bytes of JSON.
#pragma once

#include <cstddef>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace leat::wire {

inline constexpr std::size_t frame_limit = std::size_t{1} << 30U;

/// The first frame of a stream is short, so its length starts with two zero bytes. No text does,
/// and a login banner is therefore noticed at its first byte.
inline constexpr std::size_t first_frame_limit = 4096;

/// What arrived is not the wire. The text ends the sentence "The other side sent ...".
class Malformed : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// The JSON gets a final line end, for transports that pass output on a line at a time, as `srun`
/// does. Throws a `Failure` if the body is past the limit.
void append_frame(std::string& stream, std::string_view body);

/// Cuts a stream into frames, however its bytes arrive. Memory grows with the bytes that came,
/// never with a length that was only claimed.
class FrameSplitter {
public:
  void feed(std::string_view bytes);

  /// The next whole frame's body, which lasts until the next `feed`.
  std::optional<std::string_view> next();

  /// Throws if the stream has ended inside a frame.
  void expect_boundary() const;

private:
  std::string buffer_;
  std::size_t consumed_ = 0;
  std::size_t limit_ = first_frame_limit;
};

} // namespace leat::wire
