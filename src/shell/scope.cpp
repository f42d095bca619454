#include "shell/scope.hpp"

#include "base/text.hpp"
#include "value/failure.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>

namespace leat::shell {

namespace {

/// `PWD` keeps the links that led here, but a parent may have left it stale.
std::string process_folder_path() {
  const char* claimed = std::getenv("PWD");
  struct stat there{};
  struct stat here{};
  if (claimed != nullptr && claimed[0] == '/' && !std::string_view(claimed).contains("/.") &&
      ::stat(claimed, &there) == 0 && ::stat(".", &here) == 0 && there.st_dev == here.st_dev &&
      there.st_ino == here.st_ino) {
    return claimed;
  }
  std::error_code deleted;
  return std::filesystem::current_path(deleted).string();
}

} // namespace

Folder::Folder(os::Descriptor descriptor, std::string path)
    : descriptor_(std::move(descriptor)), path_(std::move(path)) {}

int Folder::descriptor() const {
  return descriptor_ ? descriptor_.get() : AT_FDCWD;
}

const std::string& Folder::path() const {
  if (!descriptor_) {
    std::call_once(path_is_known_, [&] { path_ = process_folder_path(); });
  }
  return path_;
}

bool Folder::has_lost(std::string_view path) const {
  struct stat status{};
  return !path.starts_with('/') && !path.starts_with("../") &&
         ::fstatat(descriptor(), "", &status, AT_EMPTY_PATH) == 0 && status.st_nlink == 0;
}

std::optional<std::string_view> Context::variable(std::string_view name) const {
  if (name == "PWD" && !folder->path().empty()) {
    return folder->path();
  }
  if (const auto found = environment->find(name); found != environment->end()) {
    return found->second;
  }
  const char* inherited = std::getenv(std::string(name).c_str());
  return inherited != nullptr ? std::optional<std::string_view>(inherited) : std::nullopt;
}

void Context::set_variable(std::string_view name, std::optional<std::string_view> value) {
  if (name.empty() || name.contains('=') || name.contains('\0')) {
    throw Failure(failures::bad_argument,
                  fmt::format("`{}` cannot name an environment variable", excerpt(name)),
                  "a name is not empty, and holds no `=` and no zero byte");
  }
  if (value && value->contains('\0')) {
    throw Failure(failures::bad_argument,
                  fmt::format("the value for `{}` holds a zero byte", excerpt(name)),
                  "the environment cannot hold one: pass the data in a file, or with `<<`");
  }
  own_environment().insert_or_assign(std::string(name), std::optional<std::string>(value));
}

Overrides& Context::own_environment() {
  // Dropping a copy, unlike reading the count, waits for what another thread did with its own.
  if (std::shared_ptr(environment).use_count() > 2) {
    environment = std::make_shared<Overrides>(*environment);
  }
  return const_cast<Overrides&>(*environment);
}

bool Context::wants_colour(bool is_terminal) const {
  if (!variable("NO_COLOR").value_or("").empty()) {
    return false;
  }
  const std::string_view forced = variable("FORCE_COLOR").value_or("");
  return forced.empty() ? is_terminal && variable("TERM") != "dumb" : forced != "0";
}

std::vector<std::string> Context::variables() const {
  const std::string& path = folder->path();
  const auto follows_folder = [&](std::string_view name) { return name == "PWD" && !path.empty(); };
  std::vector<std::string> entries;
  for (char* const* inherited = ::environ; *inherited != nullptr; ++inherited) {
    const std::string_view entry = *inherited;
    const std::string_view name = entry.substr(0, entry.find('='));
    if (name.size() < entry.size() && !environment->contains(name) && !follows_folder(name)) {
      entries.emplace_back(entry);
    }
  }
  for (const auto& [name, value] : *environment) {
    if (value && !follows_folder(name)) {
      entries.push_back(name + '=' + *value);
    }
  }
  if (!path.empty()) {
    entries.push_back("PWD=" + path);
  }
  return entries;
}

void Scope::check_room_for_stage() const {
  constexpr unsigned deepest_stages = 250;
  if (stage_depth >= deepest_stages) {
    throw Failure(
        failures::limit,
        fmt::format("pipelines and `via` blocks are nested more than {} deep", deepest_stages),
        "look for a block that calls itself in one of them, with no case that ends it");
  }
}

} // namespace leat::shell
