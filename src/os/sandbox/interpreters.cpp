#include "os/sandbox/interpreters.hpp"

#include "os/descriptor.hpp"
#include "os/sandbox/real_path.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <filesystem>
#include <sstream>

namespace leat::os {

namespace {

/// It uses the `PATH` that this process started with, which no script can change.
std::string on_first_path(const std::string& name) {
  const char* search = std::getenv("PATH");
  std::istringstream folders(search != nullptr ? search : "");
  for (std::string folder; std::getline(folders, folder, ':');) {
    const std::filesystem::path candidate = std::filesystem::path(folder) / name;
    if (candidate.is_absolute() && ::access(candidate.c_str(), X_OK) == 0) {
      return candidate;
    }
  }
  return {};
}

} // namespace

GrantedPaths interpreters_of(const std::string& program) {
  constexpr std::size_t longest_line = 256; // The kernel reads no more.
  std::array<char, longest_line + 1> start{};
  const Descriptor file(open_real_path(program, O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  if (::pread(file.get(), start.data(), longest_line, 0) < 2 || start[0] != '#' ||
      start[1] != '!') {
    return {};
  }
  const std::string text(start.data() + 2);
  std::istringstream words(text.substr(0, text.find('\n')));
  std::string word;
  words >> word;
  GrantedPaths interpreters;
  const auto add = [&](const std::string& path) {
    if (path.starts_with('/')) {
      interpreters.push_back(real_path(path));
    }
  };
  add(word);
  if (word.ends_with("/env")) {
    while (words >> word && (word.starts_with('-') || word.contains('='))) {
    }
    add(on_first_path(word));
  }
  return interpreters;
}

} // namespace leat::os
