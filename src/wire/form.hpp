// The wire form of C++ types. A struct's form comes from one list of its fields, which serves
// both directions.
#pragma once

#include "base/id.hpp"
#include "wire/archive.hpp"
#include "wire/frame.hpp"

#include <boost/preprocessor/seq/for_each.hpp>
#include <boost/preprocessor/variadic/to_seq.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

namespace leat::wire {

/// Each specialisation has `write` and `read`, and a scalar's names the `item` that it takes.
template <typename Type>
struct Form;

template <typename Type>
void write_item(Writer& writer, const Type& item) {
  Form<Type>::write(writer, item);
}

template <typename Type>
void read_item(Reader& reader, Type& item) {
  Form<Type>::read(reader, item);
}

template <typename Type>
struct Fields;

constexpr std::string_view unqualified(std::string_view name) {
  return name.substr(name.rfind(':') + 1);
}

/// A row of the tables of structs. The structured binding stops compiling when the struct gains
/// or loses a field, so no field can be left off the wire.
#define LEAT_WIRE_STRUCT(Type, ...)                                                                \
  template <>                                                                                      \
  struct Fields<Type> {                                                                            \
    static constexpr std::string_view type_name = unqualified(#Type);                              \
    static auto of(auto& whole) {                                                                  \
      auto& [__VA_ARGS__] = whole;                                                                 \
      return std::tie(__VA_ARGS__);                                                                \
    }                                                                                              \
  }

#define LEAT_WIRE_EMPTY_STRUCT(Type)                                                               \
  template <>                                                                                      \
  struct Fields<Type> {                                                                            \
    static_assert(std::is_empty_v<Type>);                                                          \
    static constexpr std::string_view type_name = unqualified(#Type);                              \
    static std::tuple<> of(const Type&) { return {}; }                                             \
  }

template <typename Type>
concept WireStruct = requires { Fields<Type>::type_name; };

/// A list of the fields, in order.
template <WireStruct Type>
struct Form<Type> {
  static void write_fields(Writer& writer, const Type& whole) {
    std::apply([&](const auto&... each) { (write_item(writer, each), ...); },
               Fields<Type>::of(whole));
  }

  static void read_fields(Reader& fields, Type& whole) {
    std::apply([&](auto&... each) { (read_item(fields, each), ...); }, Fields<Type>::of(whole));
    fields.expect_end();
  }

  static void write(Writer& writer, const Type& whole) {
    writer.open_list();
    write_fields(writer, whole);
    writer.close_list();
  }

  static void read(Reader& reader, Type& whole) {
    Reader fields = reader.list();
    read_fields(fields, whole);
  }
};

template <>
struct Form<std::monostate> {
  static constexpr Item item = Item::nothing;

  static void write(Writer& writer, std::monostate) { writer.nothing(); }

  static void read(Reader& reader, std::monostate&) { reader.nothing(); }
};

template <>
struct Form<bool> {
  static constexpr Item item = Item::boolean;

  static void write(Writer& writer, bool truth) { writer.boolean(truth); }

  static void read(Reader& reader, bool& truth) { truth = reader.boolean(); }
};

template <std::integral Number>
struct Form<Number> {
  static constexpr Item item = Item::integer;

  static void write(Writer& writer, Number number) {
    writer.integer(static_cast<std::int64_t>(number));
  }

  static void read(Reader& reader, Number& number) {
    const std::int64_t wide = reader.integer();
    if (!std::in_range<Number>(wide)) {
      throw Malformed("a number that does not fit its field");
    }
    number = static_cast<Number>(wide);
  }
};

template <>
struct Form<double> {
  static constexpr Item item = Item::floating;

  static void write(Writer& writer, double number) { writer.floating(number); }

  static void read(Reader& reader, double& number) { number = reader.floating(); }
};

template <>
struct Form<std::string> {
  static constexpr Item item = Item::text;

  static void write(Writer& writer, const std::string& text) { writer.text(text); }

  static void read(Reader& reader, std::string& text) { text = reader.text(); }
};

template <typename Enum>
bool is_enumerator(Enum candidate);

#define LEAT_WIRE_CASE(round, Enum, name) case Enum::name:

/// A row of the table of enums. The `switch` has no `default`, so a new enumerator stops the build.
#define LEAT_WIRE_ENUM(Enum, ...)                                                                  \
  template <>                                                                                      \
  bool is_enumerator(Enum candidate) {                                                             \
    switch (candidate) {                                                                           \
      BOOST_PP_SEQ_FOR_EACH(LEAT_WIRE_CASE, Enum, BOOST_PP_VARIADIC_TO_SEQ(__VA_ARGS__))           \
      return true;                                                                                 \
    }                                                                                              \
    return false;                                                                                  \
  }

template <typename Enum>
  requires std::is_enum_v<Enum>
struct Form<Enum> {
  static void write(Writer& writer, Enum kind) { writer.integer(std::to_underlying(kind)); }

  static void read(Reader& reader, Enum& kind) {
    std::underlying_type_t<Enum> number{};
    read_item(reader, number);
    kind = static_cast<Enum>(number);
    if (!is_enumerator(kind)) {
      throw Malformed("a kind that this version does not have");
    }
  }
};

/// The index, or -1 for an absent id.
template <typename Tag>
struct Form<Id<Tag>> {
  static void write(Writer& writer, Id<Tag> id) {
    writer.integer(id ? std::int64_t{id.index} : -1);
  }

  static void read(Reader& reader, Id<Tag>& id) {
    std::int32_t index = 0;
    read_item(reader, index);
    id.index = static_cast<std::uint32_t>(index);
  }
};

template <typename Element>
struct Form<std::vector<Element>> {
  static void write(Writer& writer, const std::vector<Element>& elements) {
    writer.open_list();
    for (const Element& element : elements) {
      write_item(writer, element);
    }
    writer.close_list();
  }

  static void read(Reader& reader, std::vector<Element>& elements) {
    // An element may be far larger than its JSON, so a huge list has to earn its room.
    constexpr std::size_t most_reserved = std::size_t{1} << 20U;
    Reader list = reader.list();
    elements.reserve(std::min(list.remaining(), most_reserved));
    while (list.remaining() > 0) {
      read_item(list, elements.emplace_back());
    }
  }
};

template <typename Key, typename Element>
struct Form<Table<Key, Element>> {
  static void write(Writer& writer, const Table<Key, Element>& table) {
    write_item(writer, table.items);
  }

  static void read(Reader& reader, Table<Key, Element>& table) { read_item(reader, table.items); }
};

/// A list of one element, or of none.
template <typename Element>
struct Form<std::optional<Element>> {
  static void write(Writer& writer, const std::optional<Element>& element) {
    writer.open_list();
    if (element) {
      write_item(writer, *element);
    }
    writer.close_list();
  }

  static void read(Reader& reader, std::optional<Element>& element) {
    Reader list = reader.list();
    if (list.remaining() > 0) {
      read_item(list, element.emplace());
    }
    list.expect_end();
  }
};

/// A scalar alternative stands for itself. A struct is a list of its name and then its fields.
template <typename... Alternatives>
struct Form<std::variant<Alternatives...>> {
  using Variant = std::variant<Alternatives...>;

  static void write(Writer& writer, const Variant& variant) {
    std::visit([&](const auto& alternative) { write_alternative(writer, alternative); }, variant);
  }

  static void read(Reader& reader, Variant& variant) {
    bool known = false;
    if (reader.peek() == Item::list) {
      Reader fields = reader.list();
      const std::string name = fields.text();
      known = (read_struct<Alternatives>(name, fields, variant) || ...);
    } else {
      known = (read_scalar<Alternatives>(reader, variant) || ...);
    }
    if (!known) {
      throw Malformed("a kind that this version does not have");
    }
  }

private:
  template <typename Type>
  static void write_alternative(Writer& writer, const Type& alternative) {
    if constexpr (WireStruct<Type>) {
      writer.open_list();
      writer.text(Fields<Type>::type_name);
      Form<Type>::write_fields(writer, alternative);
      writer.close_list();
    } else {
      write_item(writer, alternative);
    }
  }

  template <typename Type>
  static bool read_struct(std::string_view name, Reader& fields, Variant& variant) {
    if constexpr (WireStruct<Type>) {
      if (name == Fields<Type>::type_name) {
        Type alternative{};
        Form<Type>::read_fields(fields, alternative);
        variant = std::move(alternative);
        return true;
      }
    }
    return false;
  }

  template <typename Type>
  static bool read_scalar(Reader& reader, Variant& variant) {
    if constexpr (!WireStruct<Type>) {
      if (reader.peek() == Form<Type>::item) {
        read_item(reader, variant.template emplace<Type>());
        return true;
      }
    }
    return false;
  }
};

} // namespace leat::wire
