#include "codec/json/parser.hpp"

#include "codec/json/builder.hpp"
#include "codec/json/mistake.hpp"
#include "codec/limits.hpp"
#include "codec/numbers.hpp"
#include "value/number.hpp"

#include <boost/json/basic_parser_impl.hpp>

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

bool is_in_word(char character) {
  return std::isalnum(static_cast<unsigned char>(character)) != 0;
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
      throw mistake().unexpected(text, " after the end of the document",
                                 "`from-jsonl` reads documents that follow one another");
    }
    // Otherwise `2026-01-02` would be five documents.
    if (is_in_word(last_byte_)) {
      throw mistake().unexpected(text, "",
                                 "documents that are numbers or words need space between them");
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
      throw mistake().from_parser(error, before, text.substr(used));
    }
    return used;
  }

  JsonMistake mistake() const {
    return {origin_, position_, is_inside_ ? start_ : position_, documents_};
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
