// Between values and the plain texts that programs take and give.
#pragma once

#include "value/list.hpp"
#include "value/text.hpp"
#include "value/value.hpp"

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace leat::shell {

/// Of a list of scalars.
inline std::vector<std::string> texts_of(const Value& list) {
  std::vector<std::string> texts;
  texts.reserve(list.items().size());
  for (const Value& item : list.items()) {
    texts.push_back(scalar_text(item));
  }
  return texts;
}

inline Value list_of_texts(std::span<const std::string> texts) {
  Value list = reserved_list(texts.size());
  for (const std::string& text : texts) {
    push_back(list, Value::string(text));
  }
  return list;
}

/// Less one final LF or CRLF.
inline std::string_view without_line_end(std::string_view text) {
  if (text.ends_with('\n')) {
    text.remove_suffix(text.ends_with("\r\n") ? 2 : 1);
  }
  return text;
}

} // namespace leat::shell
