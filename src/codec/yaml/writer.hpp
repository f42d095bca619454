// Values as YAML that readers of 1.1 and of 1.2 agree on.
#pragma once

#include "codec/output.hpp"
#include "value/value.hpp"

namespace leat::codec {

void write_yaml(Output& out, const Value& value);

/// A document for each item, with `---` between them.
void write_yaml_list(Output& out, const Value& list);

} // namespace leat::codec
