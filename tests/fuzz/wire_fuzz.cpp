// Whatever another process sends is refused as malformed, or else unpacks and compiles. The input
// is taken both as a stream of frames and as the body of one.
#include "library/library.hpp"
#include "wire/frame.hpp"
#include "wire/message.hpp"
#include "wire/unpacker.hpp"
#include "wire/validation.hpp"

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <string_view>
#include <utility>
#include <variant>

namespace leat::wire {
namespace {

void unpack_message(Message message) {
  if (auto* request = std::get_if<RunBlock>(&message)) {
    Unpacker(std::move(request->store), library::builtins()).unpack_block(request->block);
  } else if (auto* attach = std::get_if<Attach>(&message)) {
    const Unpacker unpacker(std::move(attach->seed.store), library::builtins());
    for (const StoredBinding& binding : attach->seed.bindings) {
      validate(binding.type);
      unpacker.unpack(binding.value);
    }
  } else if (auto* finished = std::get_if<Finished>(&message)) {
    const Unpacker unpacker(std::move(finished->store), library::builtins());
    if (const auto* failed = std::get_if<Failed>(&finished->ending)) {
      render(unpacker.unpack(failed->failure).diagnostic, false);
    }
  }
}

void try_body(std::string_view body) {
  try {
    Message message = decode(body);
    const std::string again = encode(message);
    if (encode(decode(again)) != again) {
      std::abort();
    }
    unpack_message(std::move(message));
  } catch (const Malformed&) {
    return;
  }
}

void try_stream(std::string_view stream) {
  try {
    FrameSplitter splitter;
    splitter.feed(stream);
    while (const auto body = splitter.next()) {
      try_body(*body);
    }
    splitter.expect_boundary();
  } catch (const Malformed&) {
    return;
  }
}

} // namespace
} // namespace leat::wire

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  leat::wire::try_body(input);
  leat::wire::try_stream(input);
  return 0;
}
