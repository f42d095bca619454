#include "shell/handlers.hpp"

#include "shell/shell.hpp"
#include "shell/unwinding.hpp"
#include "shell/words.hpp"

#include <algorithm>
#include <ranges>

namespace leat::shell {

namespace {

std::shared_ptr<const CommandHandlers> shared_frame(CommandHandlers handlers) {
  for (const auto& [name, block] : handlers.named) {
    share(block);
  }
  share(handlers.catch_all);
  return std::make_shared<CommandHandlers>(std::move(handlers));
}

void set_hidden(Shell& shell, const HandlerMatch& match, bool hidden) {
  for (HandlerFrame& frame : shell.change_context().handlers) {
    if (frame.handlers == match.frame) {
      frame.hidden = hidden;
    }
  }
}

} // namespace

std::optional<HandlerMatch> find_handler(const Context& context, std::string_view name) {
  std::optional<HandlerMatch> catch_all;
  for (const HandlerFrame& frame : context.handlers | std::views::reverse) {
    if (frame.hidden) {
      continue;
    }
    if (frame.handlers->named.contains(name)) {
      return HandlerMatch{.frame = frame.handlers};
    }
    if (!catch_all && !frame.handlers->catch_all.is_unit()) {
      catch_all = HandlerMatch{.frame = frame.handlers, .is_catch_all = true};
    }
  }
  return catch_all;
}

void run_handler(Shell& shell, const HandlerMatch& match, std::span<const std::string> words) {
  const std::string& name = words.front();
  Value arguments = list_of_texts(words.subspan(1));
  set_hidden(shell, match, true);
  const AtExit show_again([&] { set_hidden(shell, match, false); });
  try {
    if (match.is_catch_all) {
      shell.machine().apply(match.frame->catch_all, Value::string(name), std::move(arguments));
    } else {
      shell.machine().apply(match.frame->named.at(name), std::move(arguments));
    }
  } catch (Failure& failure) {
    if (failure.diagnostic.code != failures::raised.id) {
      throw;
    }
    if (std::ranges::count(shell.context().allowed_statuses, failure.status) == 0) {
      failure.diagnostic.code = failures::program_failed.id;
      failure.command = name;
      throw;
    }
  }
}

Value with_handlers(Shell& shell, CommandHandlers handlers, const std::function<Value()>& body) {
  const auto frame = shared_frame(std::move(handlers));
  shell.change_context().handlers.push_back({.handlers = frame});
  // An alias that the body adds stands above the frame, and outlasts it.
  const AtExit remove([&] {
    std::erase_if(shell.change_context().handlers,
                  [&](const HandlerFrame& other) { return other.handlers == frame; });
  });
  return body();
}

void add_alias(Shell& shell, std::string_view name, Value block) {
  remove_alias(shell, name);
  CommandHandlers alias;
  alias.named.emplace(name, std::move(block));
  shell.change_context().handlers.push_back(
      {.handlers = shared_frame(std::move(alias)), .is_alias = true});
}

bool remove_alias(Shell& shell, std::string_view name) {
  return std::erase_if(shell.change_context().handlers, [&](const HandlerFrame& frame) {
           return frame.is_alias && frame.handlers->named.contains(name);
         }) > 0;
}

} // namespace leat::shell
