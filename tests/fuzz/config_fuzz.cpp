// Any bytes as YAML and as TOML: what is read must be written so that it reads back the same.
#include "codec/toml/reader.hpp"
#include "codec/toml/writer.hpp"
#include "codec/yaml/reader.hpp"
#include "codec/yaml/writer.hpp"
#include "unit/codec/support.hpp"

#include <cstdlib>

namespace {

namespace codec = leat::codec;

template <typename Read, typename Write>
void check_round_trip(std::string_view text, Read read, Write write) {
  const auto decode = [&](std::string_view input) {
    codec::test::TestDoor anything;
    codec::test::PieceSource source(input);
    return read(source, codec::test::origin, anything.door());
  };
  leat::Value value;
  try {
    value = decode(text);
  } catch (const leat::Failure&) {
    return;
  }
  codec::Output out;
  write(out, value);
  // The comment keeps an empty table from being empty input.
  const std::string written = "#\n" + std::move(out).take();
  if (codec::json_text(decode(written), {.shown = true}) !=
      codec::json_text(value, {.shown = true})) {
    std::abort();
  }
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  check_round_trip(text, codec::read_yaml_list, codec::write_yaml_list);
  check_round_trip(text, codec::read_toml, codec::write_toml);
  return 0;
}
