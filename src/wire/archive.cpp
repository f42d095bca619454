#include "wire/archive.hpp"

#include "base/json.hpp"
#include "base/utf8.hpp"
#include "wire/frame.hpp"

#include <boost/beast/core/detail/base64.hpp>
#include <boost/json/monotonic_resource.hpp>
#include <boost/json/serializer.hpp>

#include <algorithm>
#include <bit>

namespace leat::wire {
namespace {

namespace base64 = boost::beast::detail::base64;

std::string to_base64(std::string_view bytes) {
  std::string digits(base64::encoded_size(bytes.size()), '\0');
  base64::encode(digits.data(), bytes.data(), bytes.size());
  return digits;
}

std::string from_base64(std::string_view digits) {
  if (digits.size() % 4 == 0) {
    std::string bytes(base64::decoded_size(digits.size()), '\0');
    bytes.resize(base64::decode(bytes.data(), digits.data(), digits.size()).first);
    // Decoding stops quietly at a stray character, which leaves the result short.
    if (base64::encoded_size(bytes.size()) == digits.size()) {
      return bytes;
    }
  }
  throw Malformed("bytes that are not in base64");
}

/// A piece at a time, since a text may be most of a frame.
void append_quoted(std::string& into, std::string_view text) {
  json::serializer serializer;
  serializer.reset(json::string_view(text));
  std::array<char, 4096> piece; // NOLINT(*-member-init): only what is written into it is used.
  while (!serializer.done()) {
    into += std::string_view(serializer.read(piece.data(), piece.size()));
  }
}

Item wrapped_item(const json::object& wrapper) {
  if (wrapper.size() == 1) {
    const auto& member = *wrapper.begin();
    if (member.key() == "bits" && member.value().is_int64()) {
      return Item::floating;
    }
    if (member.key() == "base64" && member.value().is_string()) {
      return Item::text;
    }
  }
  throw Malformed("an object that is neither a float nor bytes");
}

} // namespace

void Writer::start_item() {
  if (!json_.empty() && json_.back() != '[') {
    json_ += ',';
  }
}

void Writer::nothing() {
  start_item();
  json_ += "null";
}

void Writer::boolean(bool truth) {
  start_item();
  json_ += truth ? "true" : "false";
}

void Writer::integer(std::int64_t number) {
  start_item();
  json_ += std::to_string(number);
}

void Writer::floating(double number) {
  start_item();
  json_ += R"({"bits":)" + std::to_string(std::bit_cast<std::int64_t>(number)) + '}';
}

void Writer::text(std::string_view bytes) {
  start_item();
  // JSON spells a zero byte in six characters, so binary data is shorter in base64 too.
  if (!bytes.contains('\0') && is_utf8(bytes)) {
    append_quoted(json_, bytes);
  } else {
    json_ += R"({"base64":")" + to_base64(bytes) + R"("})";
  }
}

void Writer::open_list() {
  start_item();
  json_ += '[';
}

void Writer::close_list() {
  json_ += ']';
}

void Reader::parse(std::string_view body, const std::function<void(Reader&)>& use) {
  json::monotonic_resource arena;
  const auto document = parse_json(body, &arena);
  if (!document) {
    throw Malformed("a frame that is not JSON: " + document.error());
  }
  Reader reader(&*document, 1);
  use(reader);
}

Item Reader::peek() const {
  if (remaining_ == 0) {
    throw Malformed("a message with too few fields");
  }
  switch (next_->kind()) {
  case json::kind::null:
    return Item::nothing;
  case json::kind::bool_:
    return Item::boolean;
  case json::kind::int64:
    return Item::integer;
  case json::kind::string:
    return Item::text;
  case json::kind::array:
    return Item::list;
  case json::kind::object:
    return wrapped_item(next_->get_object());
  case json::kind::uint64:
  case json::kind::double_:
    break;
  }
  throw Malformed("a number that is not a 64-bit integer");
}

const json::value& Reader::take(Item expected) {
  if (peek() != expected) {
    throw Malformed("a message with a field of the wrong kind");
  }
  --remaining_;
  return *next_++;
}

void Reader::nothing() {
  take(Item::nothing);
}

bool Reader::boolean() {
  return take(Item::boolean).get_bool();
}

std::int64_t Reader::integer() {
  return take(Item::integer).get_int64();
}

double Reader::floating() {
  return std::bit_cast<double>(take(Item::floating).get_object().begin()->value().get_int64());
}

std::string Reader::text() {
  const json::value& item = take(Item::text);
  if (item.is_string()) {
    return std::string(item.get_string().subview());
  }
  return from_base64(item.get_object().begin()->value().get_string().subview());
}

Reader Reader::list() {
  const json::array& items = take(Item::list).get_array();
  return {items.data(), items.size()};
}

void Reader::expect_end() const {
  if (remaining_ != 0) {
    throw Malformed("a message with too many fields");
  }
}

} // namespace leat::wire
