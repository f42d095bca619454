// The part of a shell's state that crosses to another process. Its slots lie in a `Store`.
#pragma once

#include "codec/fixings.hpp"
#include "os/sandbox/grant.hpp"
#include "types/scheme.hpp"
#include "wire/store.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace leat::wire {

struct StoredVariable {
  std::string name;
  /// Absent if the variable is unset.
  std::optional<std::string> value;
};

struct NamedSlot {
  std::string name;
  Slot value;
};

struct StoredHandlerFrame {
  std::vector<NamedSlot> named;
  Slot catch_all;
  bool is_alias = false;
  bool hidden = false;
};

struct StoredContext {
  /// Absent where the engine is to stay in the folder that it started in.
  std::optional<std::string> folder;
  bool folder_is_chosen = false;
  std::vector<StoredVariable> environment;
  std::optional<std::uint32_t> umask;
  std::vector<std::string> arguments;
  std::vector<StoredHandlerFrame> handlers;
  std::vector<int> allowed_statuses;
  std::vector<std::string> loading_modules;
  std::vector<os::Grant> grants;
  bool is_audited = false;
};

/// One list for each code of a store.
using StoredFixings = Table<CodeId, std::vector<codec::Fixing>>;

struct StoredScope {
  StoredContext context;
  /// Modules that have run already, by key.
  std::vector<NamedSlot> modules;
  StoredFixings fixings;
  bool optimise = true;
  bool trace = false;
  bool helper_stages = false;
};

struct StoredBinding {
  std::string name;
  types::Scheme type;
  Slot value;
};

struct StoredOperation {
  std::string name;
  std::uint32_t arity = 1;
  bool control = false;
  types::Scheme type;
};

struct StoredEffect {
  std::string name;
  std::string label;
  std::vector<StoredOperation> operations;
};

struct StoredTypeName {
  std::string name;
  types::Scheme type;
};

/// What a lasting session starts from: next to nothing, or a fork of another session.
struct Seed {
  Store store;
  StoredScope scope;
  std::vector<StoredBinding> bindings;
  std::vector<StoredEffect> effects;
  std::vector<StoredTypeName> type_names;
};

} // namespace leat::wire
