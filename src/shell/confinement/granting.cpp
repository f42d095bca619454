#include "shell/confinement/granting.hpp"

#include "base/text.hpp"
#include "os/sandbox/real_path.hpp"
#include "shell/program_search.hpp"
#include "shell/shell.hpp"
#include "value/failure.hpp"
#include "value/record.hpp"

#include <fmt/core.h>

#include <optional>
#include <string>
#include <utility>

namespace leat::shell {

namespace {

std::string real_granted_path(const Context& context, const std::string& path) {
  if (path.empty() || path.contains('\0')) {
    throw Failure(failures::bad_argument,
                  fmt::format("a grant cannot name \"{}\", which is not a path", excerpt(path)),
                  "write `.` for the working folder, or `[]` to allow nothing");
  }
  if (path.starts_with('/')) {
    return os::real_path(path);
  }
  if (context.folder->path().empty()) {
    throw Failure(failures::system,
                  fmt::format("cannot grant {}: the working folder is gone", excerpt(path)),
                  "name it by an absolute path");
  }
  return os::real_path(context.folder->path() + "/" + path);
}

std::optional<os::GrantedPaths> granted_list(const Value& record, std::string_view key) {
  const Value* list = given_field(record, key);
  if (list == nullptr) {
    return std::nullopt;
  }
  os::GrantedPaths paths;
  for (const Value& item : list->items()) {
    paths.emplace_back(item.as_text());
  }
  return paths;
}

} // namespace

os::Grant resolve_grant(const Context& context, os::Grant written) {
  if (written.exec) {
    os::GrantedPaths programs;
    for (const std::string& name : *written.exec) {
      const bool is_path = name.contains('/') || name == "." || name == "..";
      if (const auto program = is_path ? name : find_program(context, name)) {
        programs.push_back(*program);
      }
    }
    written.exec = std::move(programs);
  }
  for (auto* paths : {&written.exec, &written.read, &written.write}) {
    if (*paths) {
      for (std::string& path : **paths) {
        path = real_granted_path(context, path);
      }
    }
  }
  return written;
}

os::Grant grant_from(const vm::Call& call, const Value& record) {
  const Value* net = given_field(record, "net");
  const Location place = call.location();
  return resolve_grant(Shell::of(call).context(),
                       {.exec = granted_list(record, "exec"),
                        .read = granted_list(record, "read"),
                        .write = granted_list(record, "write"),
                        .net = net == nullptr || net->as_bool(),
                        .origin = place.file ? fmt::format("the grant on line {} of {}",
                                                           place.line(), place.file->name())
                                             : "the grant"});
}

} // namespace leat::shell
