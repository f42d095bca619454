// Spreads inside a literal, which join lists or merge records.
#pragma once

#include "check/body/infer.hpp"

#include <span>

namespace leat::check {

inline constexpr Need element_need{
    .phrase = "this list",
    .hint = "a list's elements have one type: convert one (`float`, \"$n\"), or mix types in a "
            "record, [a: 1, b: 'x'], or under tags, [`n 1, `s 'x']"};

struct Spread {
  NodeId node;
  Type type;
  SyntaxId value;
};

Spread infer_spread(Body& body, SyntaxId spread, Type expected);

/// The type of one record spread over another, once their types tell it.
Type merge(Body& body, const Spread& base, const Spread& over, SyntaxId at);

/// `[...$a, ...$b]` joins lists or merges records, as its types say.
Typed infer_only_spreads(Body& body, SyntaxId node, Type expected);

/// The type of a record or a map once these fields are set in it.
Type with_fields(Body& body, Type base, SyntaxId base_at, std::span<const types::RowField> fields,
                 SyntaxId at);

} // namespace leat::check
