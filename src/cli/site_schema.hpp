// A door's site as JSON Schema, draft 2020-12.
#pragma once

#include "program/site.hpp"
#include "value/value.hpp"

#include <string_view>

namespace leat::cli {

/// Every JSON document that the door admits is valid under the schema. docs/editors.md lists the
/// few that are valid and still refused.
Value site_schema(const program::Site& site, std::string_view title);

} // namespace leat::cli
