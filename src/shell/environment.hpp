// A context's variables in the forms that programs and scripts take, built once for many uses.
#pragma once

#include "shell/scope.hpp"
#include "value/value.hpp"

#include <memory>
#include <string>
#include <vector>

namespace leat::shell {

class Environment {
public:
  explicit Environment(const Context& context);
  Environment(const Environment&) = delete;
  Environment& operator=(const Environment&) = delete;

  bool describes(const Context& context) const {
    return overrides_ == context.environment && folder_ == context.folder;
  }

  /// As `execve` takes it.
  char* const* block() const { return block_.data(); }

  /// `$ENV`.
  const Value& map();

private:
  std::shared_ptr<const Overrides> overrides_;
  std::shared_ptr<const Folder> folder_;
  std::vector<std::string> entries_;
  std::vector<char*> block_;
  Value map_;
};

} // namespace leat::shell
