#include "codec/yaml/writer.hpp"

#include "base/utf8.hpp"
#include "codec/encoding.hpp"
#include "codec/numbers.hpp"
#include "codec/yaml/schema.hpp"
#include "value/number.hpp"
#include "value/text.hpp"

#include <yaml.h>

#include <cmath>
#include <exception>
#include <new>
#include <string>
#include <string_view>

namespace leat::codec {

namespace {

/// In 1.1 a float needs a point, after a digit if it has a sign, and a sign in its exponent.
bool is_old_float(std::string_view text) {
  const std::size_t exponent = text.find_first_of("eE");
  if (text.ends_with('f') || text.ends_with('F')) {
    return true;
  }
  return text.contains('.') && !text.starts_with("-.") && !text.starts_with("+.") &&
         (exponent == std::string_view::npos || text[exponent + 1] == '+' ||
          text[exponent + 1] == '-');
}

/// The text of a Float that has no spelling to keep.
std::string portable_float(const Value& number) {
  if (std::isnan(number.as_float())) {
    return ".nan";
  }
  if (std::isinf(number.as_float())) {
    return number.as_float() < 0 ? "-.inf" : ".inf";
  }
  std::string text = scalar_text(plain_number(number));
  if (const std::size_t exponent = text.find('e'); exponent != std::string::npos) {
    text.insert(exponent + 1, text[exponent + 1] == '-' || text[exponent + 1] == '+' ? "" : "+");
    text.insert(exponent, text.contains('.') ? "" : ".0");
  }
  return text;
}

yaml_scalar_style_t style_for_text(std::string_view text) {
  // Only 1.1 takes NEL and the Unicode line and paragraph separators for line ends.
  if (text.contains("\u0085") || text.contains("\u2028") || text.contains("\u2029")) {
    return YAML_DOUBLE_QUOTED_SCALAR_STYLE;
  }
  if (text.contains('\n')) {
    return YAML_LITERAL_SCALAR_STYLE;
  }
  return is_ambiguous_yaml_text(text) ? YAML_DOUBLE_QUOTED_SCALAR_STYLE : YAML_ANY_SCALAR_STYLE;
}

class YamlWriter {
public:
  explicit YamlWriter(Output& out) : out_(out) {
    require(yaml_emitter_initialize(&emitter_));
    yaml_emitter_set_output(&emitter_, pass_on, this);
    yaml_emitter_set_unicode(&emitter_, 1);
    yaml_emitter_set_width(&emitter_, -1);
  }

  YamlWriter(const YamlWriter&) = delete;
  YamlWriter& operator=(const YamlWriter&) = delete;

  ~YamlWriter() { yaml_emitter_delete(&emitter_); }

  void write_document(const Value& value) {
    if (emitter_.state == YAML_EMIT_STREAM_START_STATE) {
      emit(yaml_stream_start_event_initialize(&event_, YAML_UTF8_ENCODING));
    }
    emit(yaml_document_start_event_initialize(&event_, nullptr, nullptr, nullptr, 1));
    write(value, 0);
    emit(yaml_document_end_event_initialize(&event_, 1));
  }

private:
  void write(const Value& value, std::size_t depth) {
    if (value.is(ValueKind::string)) {
      write_text(value.as_text());
    } else if (is_number(value)) {
      write_number(value);
    } else if (value.is(ValueKind::list)) {
      check_depth(depth);
      emit(yaml_sequence_start_event_initialize(&event_, nullptr, nullptr, 1,
                                                YAML_BLOCK_SEQUENCE_STYLE));
      for_each_part(value, [&](std::size_t, const Value& item) { write(item, depth + 1); });
      emit(yaml_sequence_end_event_initialize(&event_));
    } else if (value.is(ValueKind::record)) {
      check_depth(depth);
      emit(yaml_mapping_start_event_initialize(&event_, nullptr, nullptr, 1,
                                               YAML_BLOCK_MAPPING_STYLE));
      for_each_part(value, [&](std::size_t position, const Value& field) {
        write_text(value.keys()[position].as_text());
        write(field, depth + 1);
      });
      emit(yaml_mapping_end_event_initialize(&event_));
    } else if (value.is_unit() || value.is(ValueKind::boolean)) {
      emit_scalar(value.is_unit() ? "null" : scalar_text(value));
    } else {
      write(plain_form(value), depth);
    }
  }

  void write_text(std::string_view text) {
    if (!is_utf8(text)) {
      throw not_utf8(text);
    }
    emit_scalar(text, nullptr, style_for_text(text));
  }

  /// A spelling that only 1.2 takes for a number is kept, under a tag that tells 1.1 so.
  void write_number(const Value& number) {
    const std::string text = number_spelling(number);
    const bool is_float = number.is(ValueKind::floating);
    if (!is_spelled(number) || !resolve_yaml_scalar(text)) {
      emit_scalar(is_float ? portable_float(number) : scalar_text(plain_number(number)));
    } else if (is_float) {
      emit_scalar(text, is_old_float(text) ? nullptr : YAML_FLOAT_TAG);
    } else {
      emit_scalar(text, text.starts_with("0o") ? YAML_INT_TAG : nullptr);
    }
  }

  void emit_scalar(std::string_view text, const char* tag = nullptr,
                   yaml_scalar_style_t style = YAML_PLAIN_SCALAR_STYLE) {
    const int is_implicit = tag == nullptr ? 1 : 0;
    emit(yaml_scalar_event_initialize(&event_, nullptr, reinterpret_cast<const yaml_char_t*>(tag),
                                      reinterpret_cast<const yaml_char_t*>(text.data()),
                                      static_cast<int>(text.size()), is_implicit, is_implicit,
                                      style));
  }

  /// Takes the result of making `event_`.
  void emit(int is_made) {
    require(is_made);
    require(yaml_emitter_emit(&emitter_, &event_));
  }

  void require(int has_succeeded) const {
    if (output_error_) {
      std::rethrow_exception(output_error_);
    }
    if (has_succeeded == 0) {
      throw std::bad_alloc();
    }
  }

  /// No exception may pass through the C library, so it waits in `output_error_`.
  static int pass_on(void* self, unsigned char* bytes, std::size_t size) {
    auto& writer = *static_cast<YamlWriter*>(self);
    try {
      if (!writer.output_error_) {
        writer.out_.put({reinterpret_cast<const char*>(bytes), size});
      }
    } catch (...) {
      writer.output_error_ = std::current_exception();
    }
    return 1;
  }

  Output& out_;
  yaml_emitter_t emitter_{};
  yaml_event_t event_{};
  std::exception_ptr output_error_;
};

} // namespace

void write_yaml(Output& out, const Value& value) {
  YamlWriter(out).write_document(value);
}

void write_yaml_list(Output& out, const Value& list) {
  YamlWriter writer(out);
  for_each_part(list, [&](std::size_t, const Value& item) { writer.write_document(item); });
}

} // namespace leat::codec
