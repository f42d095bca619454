// A frame's JSON, as a writer and a reader of six kinds of item. Only this pair knows JSON.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

namespace boost::json {
class value;
} // namespace boost::json

namespace leat::wire {

enum class Item : std::uint8_t {
  nothing,
  boolean,
  integer,
  /// `{"bits": N}`: the IEEE 754 pattern, which is exact where a decimal spelling need not be.
  floating,
  /// A JSON string, or `{"base64": "..."}` for bytes that are not UTF-8.
  text,
  list,
};

class Writer {
public:
  void nothing();
  void boolean(bool truth);
  void integer(std::int64_t number);
  void floating(double number);
  void text(std::string_view bytes);
  void open_list();
  void close_list();

  std::string take() { return std::move(json_); }

private:
  void start_item();

  std::string json_;
};

/// A cursor over the items of one list. Asking for anything but what is next throws `Malformed`.
class Reader {
public:
  /// Parses a frame's body, and calls `use` with a cursor that stands before it.
  static void parse(std::string_view body, const std::function<void(Reader&)>& use);

  std::size_t remaining() const { return remaining_; }

  Item peek() const;
  void nothing();
  bool boolean();
  std::int64_t integer();
  double floating();
  std::string text();
  Reader list();
  void expect_end() const;

private:
  Reader(const boost::json::value* first, std::size_t count) : next_(first), remaining_(count) {}

  const boost::json::value& take(Item expected);

  const boost::json::value* next_;
  std::size_t remaining_;
};

} // namespace leat::wire
