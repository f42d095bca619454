#include "shell/environment.hpp"

#include "os/process.hpp"
#include "value/record.hpp"

namespace leat::shell {

Environment::Environment(const Context& context)
    : overrides_(context.environment), folder_(context.folder), entries_(context.variables()) {
  block_ = os::pointers_to(entries_);
}

const Value& Environment::map() {
  if (map_.is_unit()) {
    map_ = Value::empty_record();
    for (const std::string_view entry : entries_) {
      const std::size_t equals = entry.find('=');
      set_field(map_, entry.substr(0, equals), Value::string(entry.substr(equals + 1)));
    }
  }
  return map_;
}

} // namespace leat::shell
