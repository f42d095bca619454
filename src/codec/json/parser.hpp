// The one JSON parser behind the doors. It checks all of its text, built or not.
#pragma once

#include "codec/json/plan.hpp"
#include "codec/records.hpp"
#include "codec/source.hpp"

#include <cstdint>
#include <memory>

namespace leat::codec {

enum class Documents : std::uint8_t { exactly_one, any_number };

/// Each document is a record. The plan must outlive the parser.
std::unique_ptr<RecordParser> make_json_parser(const DecodePlan& plan, const Origin& origin,
                                               Documents documents);

} // namespace leat::codec
