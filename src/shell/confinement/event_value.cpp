#include "shell/confinement/event_value.hpp"

#include "value/list.hpp"
#include "value/record.hpp"

#include <variant>

namespace leat::shell {

namespace {

Value happening(const os::AuditEvent::Command& command) {
  Value argv = Value::empty_list();
  for (const std::string& word : command.argv) {
    push_back(argv, Value::string(word));
  }
  return Value::variant("command",
                        make_record({{"argv", argv}, {"status", Value::integer(command.status)}}));
}

Value happening(const os::AuditEvent::Read& read) {
  return Value::variant("read", make_record({{"path", Value::string(read.path)}}));
}

Value happening(const os::AuditEvent::Write& write) {
  return Value::variant("write", make_record({{"path", Value::string(write.path)}}));
}

Value happening(const os::AuditEvent::Denied& denied) {
  return Value::variant("denied", make_record({{"resource", Value::string(denied.resource)},
                                               {"subject", Value::string(denied.subject)}}));
}

} // namespace

Value event_value(const os::AuditEvent& event) {
  return make_record(
      {{"line", Value::integer(event.line)},
       {"start", Value::floating(event.start)},
       {"end", Value::floating(event.end)},
       {"what", std::visit([](const auto& what) { return happening(what); }, event.what)}});
}

} // namespace leat::shell
