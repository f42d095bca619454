// What holds for the code that is running now. A copy is a snapshot that another thread may use.
#pragma once

#include "os/descriptor.hpp"
#include "shell/confinement/oversight.hpp"
#include "shell/streams.hpp"
#include "value/value.hpp"

#include <sys/types.h>

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace leat::shell {

class JobControl;
class StrayGroups;

/// A working folder. The process's own never changes; see `open_folder` for the others.
class Folder {
public:
  /// The process's own.
  Folder() = default;
  Folder(os::Descriptor descriptor, std::string path);

  /// For the `openat` family.
  int descriptor() const;

  /// Absolute, and spelled with the links that led here. Empty if it was deleted before the start.
  const std::string& path() const;

  /// Whether the path starts from here, and so leads nowhere because this has been deleted.
  bool has_lost(std::string_view path) const;

private:
  os::Descriptor descriptor_;
  mutable std::once_flag path_is_known_;
  mutable std::string path_;
};

inline constexpr std::string_view folder_is_deleted = "the working folder has been deleted";

/// Changes to the environment that the process inherited. A name without a value is unset.
using Overrides = std::map<std::string, std::optional<std::string>, std::less<>>;

/// Each block is `share`d.
struct CommandHandlers {
  /// Each takes the list of arguments.
  std::map<std::string, Value, std::less<>> named;
  /// Takes the name and the arguments, or is `()`.
  Value catch_all;
};

struct HandlerFrame {
  std::shared_ptr<const CommandHandlers> handlers;
  /// It has one named handler, and lasts until `unalias`.
  bool is_alias = false;
  /// One of its handlers is running.
  bool hidden = false;
};

/// The part of a scope that goes along to another process. No pointer is null.
struct Context {
  std::shared_ptr<const Folder> folder = std::make_shared<Folder>();
  /// Whether `within` chose the folder, so that it holds on another machine too.
  bool folder_is_chosen = false;
  /// `PWD` is not among them: it always follows the folder.
  std::shared_ptr<const Overrides> environment = std::make_shared<Overrides>();
  /// Absent while it is the process's own.
  std::optional<mode_t> umask;
  std::shared_ptr<const std::vector<std::string>> arguments =
      std::make_shared<std::vector<std::string>>();
  /// The innermost is last.
  std::vector<HandlerFrame> handlers;
  std::vector<int> allowed_statuses;
  /// The keys of the modules that are being run, to refuse a cycle.
  std::vector<std::string> loading_modules;
  Oversight oversight;

  /// The view lasts until the environment next changes.
  std::optional<std::string_view> variable(std::string_view name) const;

  /// Throws a `Failure` for a name or value that no environment can hold.
  void set_variable(std::string_view name, std::optional<std::string_view> value);

  /// The overrides, to be changed. They are copied first if anything else holds them.
  Overrides& own_environment();

  /// Every variable, as `NAME=value`.
  std::vector<std::string> variables() const;

  /// For output that goes to a terminal or not. `NO_COLOR` and `FORCE_COLOR` overrule that.
  bool wants_colour(bool is_terminal) const;
};

struct Scope {
  Context context;
  Streams streams;
  /// Only for code started at the prompt. Stages inherit it; workers must not.
  std::shared_ptr<JobControl> job;
  /// Set where a cancellation or a deadline must also end what finished programs left running.
  std::shared_ptr<StrayGroups> strays;
  /// How many pipelines and `via` blocks this runs in, one inside another, in whatever process.
  unsigned stage_depth = 0;
  /// The same for workers and `par` items, in this process.
  unsigned task_depth = 0;

  /// Throws a `Failure` if there may be no further level. Each holds threads or processes, so
  /// runaway recursion must end long before the stack does.
  void check_room_for_stage() const;
};

} // namespace leat::shell
