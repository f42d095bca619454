// What to tell the user about text that is not JSON.
#pragma once

#include "codec/json/parser.hpp"
#include "codec/source.hpp"
#include "value/failure.hpp"

#include <boost/json/error.hpp>

#include <string>
#include <string_view>

namespace leat::codec {

inline constexpr std::string_view json_spaces = " \t\r\n";

/// A place where parsing cannot go on. Its `rest` is the text from there, as far as it is at hand.
class JsonMistake {
public:
  /// The `start` is that of the document, or the position itself if that lies in none.
  JsonMistake(const Origin& origin, TextPosition position, TextPosition start, Documents documents)
      : origin_(origin), position_(position), start_(start), documents_(documents) {}

  Failure from_parser(const boost::json::error_code& error, std::string_view before,
                      std::string_view rest) const;

  /// Quotes the start of the rest, which is not empty, and goes on with the words of `where`.
  Failure unexpected(std::string_view rest, std::string_view where, std::string hint) const;

private:
  Failure malformed(std::string problem, std::string hint) const;

  Origin origin_;
  TextPosition position_;
  TextPosition start_;
  Documents documents_;
};

} // namespace leat::codec
