// What an editor shows of a whole document: its symbols, its inlay hints and its colours.
#pragma once

#include "lsp/analysis.hpp"
#include "program/builtin_signature.hpp"

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace leat::lsp {

/// The values are the protocol's.
enum class SymbolKind : std::uint8_t {
  module = 2,
  method = 6,
  interface = 11,
  function = 12,
  variable = 13,
  structure = 23,
};

struct Symbol {
  std::string_view name;
  SymbolKind kind = SymbolKind::variable;
  std::string detail;
  Span statement;
  Span name_span;
  std::vector<Symbol> children;
};

std::vector<Symbol> document_symbols(const Analysis& analysis);

struct TypeHint {
  std::uint32_t offset = 0;
  std::string label;
};

/// For each name in the range that is bound without an annotation.
std::vector<TypeHint> type_hints(const Analysis& analysis, Span range);

enum class Colour : std::uint8_t {
  comment,
  keyword,
  string,
  number,
  symbol,
  variable,
  parameter,
  function,
  method,
  property,
  module,
  type,
  tag,
};

/// The protocol's name for each `Colour`.
inline constexpr std::array<std::string_view, 13> colour_names{
    "comment",  "keyword", "string",   "number",    "operator", "variable",  "parameter",
    "function", "method",  "property", "namespace", "type",     "enumMember"};

struct ColouredSpan {
  /// Within one line.
  Span span;
  Colour colour = Colour::variable;
  bool is_declaration = false;
  bool is_builtin = false;
};

/// In order.
std::vector<ColouredSpan> colour_spans(const Analysis& analysis,
                                       const program::BuiltinCatalog& builtins);

} // namespace leat::lsp
