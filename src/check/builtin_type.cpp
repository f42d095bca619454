#include "check/builtin_type.hpp"

#include "check/integrity.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <ranges>

namespace leat::check {
namespace {

using types::Form;
using types::Type;

class SignatureReader {
public:
  SignatureReader(types::Store& store, std::string_view text, types::Level level)
      : store_(store), text_(text), rest_(text), level_(level) {
    variables_.reserve(8);
    builtin_.parameters.reserve(4);
  }

  BuiltinType read() {
    while (!read_modes(builtin_.inputs, builtin_.outputs)) {
      parameter_ = {};
      parameter_.type = read_parameter();
      if (!accept("->")) {
        builtin_.result = parameter_.type;
        return finish();
      }
      builtin_.parameters.push_back(parameter_);
    }
    builtin_.result = read_type();
    return finish();
  }

private:
  BuiltinType finish() {
    require(rest_.empty());
    return std::move(builtin_);
  }

  void require(bool holds) const {
    if (!holds) {
      throw IntegrityFailure(fmt::format("cannot read the type `{}` at `{}`", text_, rest_));
    }
  }

  bool accept(std::string_view token) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(' '), rest_.size()));
    const bool matches = rest_.starts_with(token);
    rest_.remove_prefix(matches ? token.size() : 0);
    return matches;
  }

  std::string_view read_word() {
    accept("");
    const auto is_letter = [&](std::size_t at) {
      return at < rest_.size() &&
             (std::isalnum(static_cast<unsigned char>(rest_[at])) != 0 || rest_[at] == '_');
    };
    std::size_t length = 0;
    while (is_letter(length) || (rest_.substr(length, 1) == "-" && is_letter(length + 1))) {
      ++length;
    }
    const std::string_view word = rest_.substr(0, length);
    rest_.remove_prefix(length);
    return word;
  }

  types::Kind read_kind() {
    const auto kind = types::kind_named(read_word());
    require(kind.has_value());
    return kind.value_or(types::any_kind);
  }

  Type named_variable(std::string_view name) {
    require(!name.empty());
    auto known = std::ranges::find(variables_, name, &NamedVariable::name);
    if (known == variables_.end()) {
      known = variables_.insert(known, {name, store_.variable(level_)});
    }
    if (rest_.starts_with(':') && accept(":")) {
      store_.change(known->type).kind = read_kind();
    }
    return known->type;
  }

  Type read_parameter() {
    if (accept("...")) {
      const types::Kind kind = read_kind();
      parameter_.passing = kind.deep ? Passing::data_words : Passing::scalar_words;
      return store_.variable(level_, kind);
    }
    if (accept("optional ")) {
      parameter_.passing = Passing::optional;
    }
    return read_type();
  }

  void read_join(std::vector<Type>& modes) {
    do {
      const std::string_view name = read_word();
      if (name == "none" || name == "bytes") {
        modes.push_back(store_.make(name == "none" ? Form::mode_none : Form::mode_bytes));
      } else {
        modes.push_back(named_variable(name));
      }
    } while (accept("|"));
  }

  bool read_modes(std::vector<Type>& inputs, std::vector<Type>& outputs) {
    if (!accept("F[")) {
      return false;
    }
    read_join(inputs);
    require(accept(","));
    read_join(outputs);
    require(accept("]"));
    return true;
  }

  Type read_block() {
    std::vector<Type> parts;
    std::vector<Type> inputs;
    std::vector<Type> outputs;
    do {
      read_modes(inputs, outputs);
      const bool kept = accept("kept ");
      if (kept || accept("dropped ")) {
        parameter_.passing = kept ? Passing::kept : Passing::dropped;
        parameter_.arity = static_cast<std::uint32_t>(parts.size());
      }
      parts.push_back(read_type());
    } while (accept("->"));
    require(accept("}") && inputs.size() <= 1 && outputs.size() <= 1);
    const Type none = store_.make(Form::mode_none);
    const types::Modes modes{inputs.empty() ? none : inputs[0],
                             outputs.empty() ? none : outputs[0]};
    return block_type(store_, std::span(parts).first(parts.size() - 1), modes, parts.back());
  }

  bool at_field() {
    const std::string_view before = rest_;
    const bool found = accept("...") || (!read_word().empty() && (accept("?:") || accept(": ")));
    rest_ = before;
    return found;
  }

  Type read_row(std::string_view separator, std::string_view closer) {
    std::vector<types::RowField> fields;
    Type tail = store_.make(Form::closed_tail);
    do {
      if (accept("...")) {
        const std::string_view name = read_word();
        tail = name.empty() ? store_.variable(level_) : named_variable(name);
        break;
      }
      const bool is_tag = accept("`");
      const std::string_view label = read_word();
      const Type presence = accept("?") ? store_.variable(level_) : store_.make(Form::present);
      require(is_tag || accept(":"));
      const bool is_bare = rest_.starts_with('|') || rest_.starts_with('>');
      fields.push_back({label, presence, is_bare ? store_.make(Form::unit) : read_type()});
    } while (accept(separator));
    require(accept(closer));
    return store_.extend(fields, tail);
  }

  Type read_named() {
    const std::string_view name = read_word();
    if (const auto form = simple_type(name)) {
      return store_.make(*form);
    }
    if (name == "Map") {
      return store_.make(Form::record, {store_.make(Form::map_tail, {read_type()})});
    }
    if (name == "Handle") {
      return store_.make(Form::handle, {read_type()});
    }
    if (name == "Error") {
      return error_type(store_);
    }
    require(!name.empty() && std::islower(static_cast<unsigned char>(name[0])) != 0);
    return named_variable(name);
  }

  Type read_type() {
    if (accept("{")) {
      return read_block();
    }
    if (accept("<")) {
      return store_.make(Form::variant, {read_row("|", ">")});
    }
    if (accept("?")) {
      builtin_.door = named_variable(read_word());
      store_.lower(builtin_.door, types::weak_level);
      return builtin_.door;
    }
    if (accept("!")) {
      return builtin_.door = named_variable(read_word());
    }
    if (accept("(")) {
      const Type type = accept(")") ? store_.make(Form::unit) : read_type();
      accept(")");
      return type;
    }
    if (!accept("[")) {
      return read_named();
    }
    if (at_field()) {
      return store_.make(Form::record, {read_row(",", "]")});
    }
    const Type element = read_type();
    require(accept("]"));
    return store_.make(Form::list, {element});
  }

  struct NamedVariable {
    std::string_view name;
    Type type;
  };

  types::Store& store_;
  std::string_view text_;
  std::string_view rest_;
  types::Level level_;
  std::vector<NamedVariable> variables_;
  BuiltinParameter parameter_;
  BuiltinType builtin_;
};

} // namespace

std::optional<Form> simple_type(std::string_view name) {
  for (const auto& [known, form] : simple_types) {
    if (known == name) {
      return form;
    }
  }
  return std::nullopt;
}

Type block_type(types::Store& store, std::span<const Type> parameters, types::Modes modes,
                Type result, types::Origin origin) {
  if (parameters.empty()) {
    return store.make(Form::thunk, {modes.input, modes.output, result}, origin);
  }
  Type type =
      store.make(Form::function, {parameters.back(), modes.input, modes.output, result}, origin);
  for (const Type parameter : parameters | std::views::reverse | std::views::drop(1)) {
    const Type none = store.make(Form::mode_none);
    type = store.make(Form::function, {parameter, none, none, type}, origin);
  }
  return type;
}

Type error_type(types::Store& store) {
  return read_builtin_type(store, "[status: Int, message: String, cmd: String, line: Int]",
                           types::weak_level)
      .result;
}

BuiltinType read_builtin_type(types::Store& store, std::string_view text, types::Level level) {
  return SignatureReader(store, text, level).read();
}

} // namespace leat::check
