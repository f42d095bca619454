#include "codec/json/parser.hpp"

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "codec/json/builder.hpp"
#include "codec/limits.hpp"
#include "codec/numbers.hpp"
#include "value/number.hpp"

#include <boost/json/basic_parser_impl.hpp>
#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <string>
#include <utility>

namespace leat::codec {

namespace {

/// The handler that Boost.JSON's parser calls.
class JsonEvents {
public:
  using Text = boost::json::string_view;
  using Error = boost::json::error_code;

  static constexpr std::size_t max_object_size = SIZE_MAX;
  static constexpr std::size_t max_array_size = SIZE_MAX;
  static constexpr std::size_t max_key_size = longest_text;
  static constexpr std::size_t max_string_size = longest_text;

  explicit JsonEvents(const DecodePlan& plan) : builder_(plan) {}

  ValueBuilder& builder() { return builder_; }

  void reset() {
    builder_.reset();
    started_.clear();
  }

  bool on_array_begin(Error& /*error*/) {
    builder_.is_skipping() ? builder_.skip_start() : builder_.start_list();
    return true;
  }

  bool on_array_end(std::size_t /*size*/, Error& /*error*/) {
    builder_.is_skipping() ? builder_.skip_end() : builder_.end_list();
    return true;
  }

  bool on_object_begin(Error& /*error*/) {
    builder_.is_skipping() ? builder_.skip_start() : builder_.start_record();
    return true;
  }

  bool on_object_end(std::size_t /*size*/, Error& /*error*/) {
    builder_.is_skipping() ? builder_.skip_end() : builder_.end_record();
    return true;
  }

  bool on_key(Text last_part, std::size_t /*size*/, Error& /*error*/) {
    if (!builder_.is_skipping()) {
      builder_.key(whole(last_part));
      started_.clear();
    }
    return true;
  }

  bool on_string(Text last_part, std::size_t /*size*/, Error& /*error*/) {
    return scalar(ValueKind::string, [&] { return Value::string(whole(last_part)); });
  }

  bool on_int64(std::int64_t number, Text last_part, Error& /*error*/) {
    return scalar(ValueKind::integer, [&] {
      // Only `-0` has a spelling of its own.
      return number == 0 ? spelled_integer(0, whole(last_part)) : Value::integer(number);
    });
  }

  bool on_uint64(std::uint64_t /*number*/, Text last_part, Error& /*error*/) {
    return scalar(ValueKind::wide_integer, [&] { return wide_integer(whole(last_part)); });
  }

  /// The parser's own conversion is not exact, so the spelling is read again.
  bool on_double(double /*number*/, Text last_part, Error& /*error*/) {
    if (builder_.is_skipping()) {
      builder_.skip_scalar();
      return true;
    }
    const std::string_view spelling = whole(last_part);
    if (std::ranges::all_of(spelling.substr(1),
                            [](char each) { return each >= '0' && each <= '9'; })) {
      return scalar(ValueKind::wide_integer, [&] { return wide_integer(spelling); });
    }
    return scalar(ValueKind::floating, [&] {
      Value number = read_float(spelling);
      if (!std::isfinite(number.as_float())) {
        builder_.doubt();
      }
      return number;
    });
  }

  bool on_bool(bool truth, Error& /*error*/) {
    return scalar(ValueKind::boolean, [&] { return Value::boolean(truth); });
  }

  bool on_null(Error& /*error*/) {
    return scalar(ValueKind::unit, [] { return Value(); });
  }

  bool on_key_part(Text part, std::size_t /*size*/, Error& /*error*/) { return keep(part); }

  bool on_string_part(Text part, std::size_t /*size*/, Error& /*error*/) { return keep(part); }

  bool on_number_part(Text part, Error& error) {
    if (started_.size() > longest_text) {
      error = boost::json::error::string_too_large;
      return false;
    }
    return keep(part);
  }

  static bool on_document_begin(Error& /*error*/) { return true; }

  static bool on_document_end(Error& /*error*/) { return true; }

  static bool on_comment_part(Text /*part*/, Error& /*error*/) { return true; }

  static bool on_comment(Text /*last_part*/, Error& /*error*/) { return true; }

private:
  template <typename Make>
  bool scalar(ValueKind kind, Make make) {
    if (builder_.is_skipping()) {
      builder_.skip_scalar();
      return true;
    }
    if (builder_.wants(kind)) {
      builder_.add(make);
    }
    started_.clear();
    return true;
  }

  bool keep(Text part) {
    if (!builder_.is_skipping()) {
      started_.append(part.data(), part.size());
    }
    return true;
  }

  std::string_view whole(Text last_part) {
    if (started_.empty()) [[likely]] {
      return {last_part.data(), last_part.size()};
    }
    return started_.append(last_part.data(), last_part.size());
  }

  ValueBuilder builder_;
  /// The earlier parts of a key, string or number that has an escape or spans two pieces.
  std::string started_;
};

constexpr std::string_view json_spaces = " \t\r\n";

bool is_in_word(char character) {
  return std::isalnum(static_cast<unsigned char>(character)) != 0;
}

/// Whether the text ends in an escape from \uD800 to \uDBFF, which another must follow.
bool ends_in_half_pair(std::string_view text) {
  constexpr std::size_t escape_size = 6;
  text.remove_prefix(text.size() - std::min(text.size(), escape_size));
  return text.size() == escape_size && (text.starts_with("\\ud") || text.starts_with("\\uD")) &&
         std::string_view("89abAB").contains(text[3]);
}

std::string hint_for_unexpected(std::string_view before, std::string_view rest, bool is_at_start) {
  const std::size_t last = before.find_last_not_of(json_spaces);
  const bool follows_comma = last != std::string_view::npos && before[last] == ',';
  if (follows_comma && (rest.starts_with('}') || rest.starts_with(']'))) {
    return "JSON allows no comma before a closing bracket";
  }
  if (rest.starts_with('<')) {
    return "this looks like HTML or XML, as a server's error page is";
  }
  if (rest.starts_with('\'')) {
    return "JSON text stands in double quotes";
  }
  if (rest.starts_with('/') || rest.starts_with('#')) {
    return "JSON has no comments";
  }
  if (rest.starts_with("\x1b[")) {
    return "this is a colour code for a terminal; turn the writer's colours off";
  }
  if (rest.starts_with(utf8_mark)) {
    return "this is a byte-order mark; if several files were joined, decode each by itself";
  }
  if (is_at_start && rest.starts_with(',')) {
    return "no comma stands between documents; a list of them needs `[` and `]` around it";
  }
  if (static_cast<unsigned char>(rest.front()) < ' ') {
    return "inside JSON text, a line end or other control character must be an escape, such as \\n";
  }
  if (rest.starts_with("NaN") || rest.starts_with("Infinity")) {
    return "JSON has no NaN or Infinity; the writer should give `null` or text";
  }
  return hint_for_line(rest, 1,
                       is_at_start
                           ? "this is not JSON; `from-lines` reads plain text"
                           : "look just before this place for a missing comma, quote or bracket");
}

class JsonParser final : public RecordParser {
public:
  JsonParser(const DecodePlan& plan, const Origin& origin, Documents documents)
      : plan_(plan), origin_(origin), documents_(documents), parser_(options(), plan) {}

  void feed(std::string_view text, const RecordSink& sink) override {
    while (!text.empty()) {
      if (!is_inside_ && !start_document(text)) {
        return;
      }
      const std::size_t used = parse(text, true);
      pass(text, used);
      if (parser_.done()) {
        end_document(sink);
      }
    }
  }

  void finish(const RecordSink& sink) override {
    if (is_inside_) {
      parse("", false);
      end_document(sink);
    } else if (documents_ == Documents::exactly_one && !has_ended_one_) {
      throw origin_.no_document();
    }
  }

  bool is_between_records() const override { return !is_inside_; }

  std::unique_ptr<RecordParser> fork() const override {
    return documents_ == Documents::any_number ? make_json_parser(plan_, origin_, documents_)
                                               : nullptr;
  }

  std::size_t line() const override { return position_.line; }

  void restart(std::size_t line) override {
    position_ = {.line = line};
    is_inside_ = false;
    last_byte_ = '\n';
  }

private:
  static boost::json::parse_options options() {
    boost::json::parse_options options;
    options.max_depth = deepest_nesting;
    return options;
  }

  void pass(std::string_view& text, std::size_t count) {
    if (count != 0) {
      position_.advance(text.substr(0, count));
      last_byte_ = text[count - 1];
      text.remove_prefix(count);
    }
  }

  /// Passes the space before a document, and says whether one starts in this text.
  bool start_document(std::string_view& text) {
    if (text.front() <= ' ') {
      pass(text, std::min(text.find_first_not_of(json_spaces), text.size()));
    }
    if (text.empty()) {
      return false;
    }
    if (has_ended_one_ && documents_ == Documents::exactly_one) {
      throw unexpected(text, " after the end of the document",
                       "`from-jsonl` reads documents that follow one another");
    }
    // Otherwise `2026-01-02` would be five documents.
    if (is_in_word(last_byte_)) {
      throw unexpected(text, "", "documents that are numbers or words need space between them");
    }
    parser_.reset();
    parser_.handler().reset();
    is_inside_ = true;
    start_ = position_;
    return true;
  }

  void end_document(const RecordSink& sink) {
    is_inside_ = false;
    has_ended_one_ = true;
    ValueBuilder& builder = parser_.handler().builder();
    Record record{
        .value = builder.take(), .line = start_.line, .is_doubtful = builder.is_doubtful()};
    sink(record);
  }

  std::size_t parse(std::string_view text, bool has_more) {
    boost::json::error_code error;
    const std::size_t used = parser_.write_some(has_more, text.data(), text.size(), error);
    if (error) [[unlikely]] {
      const std::string_view before = text.substr(0, used);
      position_.advance(before);
      throw failure_for(error, before, text.substr(used));
    }
    return used;
  }

  Failure failure_for(const boost::json::error_code& error, std::string_view before,
                      std::string_view rest) const {
    using Code = boost::json::error;
    if (error == Code::too_deep) {
      return origin_.too_deep(position_.line, position_.column);
    }
    if (error == Code::key_too_large || error == Code::string_too_large) {
      return origin_.too_long(position_.line);
    }
    if (error == Code::illegal_leading_surrogate || error == Code::illegal_trailing_surrogate ||
        error == Code::expected_utf16_escape || ends_in_half_pair(before)) {
      return malformed("a \\u escape is half of a surrogate pair, which is no character",
                       "the writer may have cut a text in the middle of a character");
    }
    if (error == Code::exponent_overflow) {
      return malformed("this number's exponent has too many digits", "no Float comes near it");
    }
    if (rest.empty()) {
      return malformed("the input ends in the middle of the document",
                       "it may have been cut short, or a quote or bracket is not closed");
    }
    const bool is_at_start = position_.line == start_.line && position_.column == start_.column;
    if (before.ends_with('\\') || error == Code::expected_hex_digit) {
      return unexpected(rest, " in an escape", R"(a backslash in JSON text is written `\\`)");
    }
    return unexpected(rest, "", hint_for_unexpected(before, rest, is_at_start));
  }

  Failure unexpected(std::string_view rest, std::string_view where, std::string hint) const {
    if (rest.front() == '\0' || valid_utf8_length(rest.substr(0, 4)) == 0) {
      return origin_.not_utf8(position_.line, position_.column, rest.front());
    }
    const std::size_t line_end = rest.find_first_of("\r\n");
    const std::string what =
        line_end == 0 ? "line end" : fmt::format("`{}`", excerpt(rest.substr(0, line_end), 20));
    return malformed(fmt::format("unexpected {}{}", what, where), std::move(hint));
  }

  Failure malformed(std::string problem, std::string hint) const {
    if (documents_ == Documents::any_number && is_inside_ && start_.line != position_.line) {
      problem += fmt::format(" (the document starts on line {})", start_.line);
    }
    return origin_.malformed(position_.line, position_.column, problem, std::move(hint));
  }

  const DecodePlan& plan_;
  Origin origin_;
  Documents documents_;
  boost::json::basic_parser<JsonEvents> parser_;
  TextPosition position_;
  /// Of the document that is being parsed.
  TextPosition start_;
  char last_byte_ = '\n';
  bool is_inside_ = false;
  bool has_ended_one_ = false;
};

} // namespace

std::unique_ptr<RecordParser> make_json_parser(const DecodePlan& plan, const Origin& origin,
                                               Documents documents) {
  return std::make_unique<JsonParser>(plan, origin, documents);
}

} // namespace leat::codec
