// Command handlers: blocks that stand in for programs.
#pragma once

#include "shell/scope.hpp"
#include "value/value.hpp"

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace leat::shell {

class Shell;

struct HandlerMatch {
  std::shared_ptr<const CommandHandlers> frame;
  bool is_catch_all = false;
};

/// The innermost visible handler of this name, or else the innermost visible catch-all.
std::optional<HandlerMatch> find_handler(const Context& context, std::string_view name);

/// Runs it on a command's words, with its frame hidden. What it raises counts as an exit status.
void run_handler(Shell& shell, const HandlerMatch& match, std::span<const std::string> words);

/// Runs the body under one more frame.
Value with_handlers(Shell& shell, CommandHandlers handlers, const std::function<Value()>& body);

void add_alias(Shell& shell, std::string_view name, Value block);

/// Gives whether there was one.
bool remove_alias(Shell& shell, std::string_view name);

} // namespace leat::shell
