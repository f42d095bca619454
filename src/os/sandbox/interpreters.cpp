#include "os/sandbox/interpreters.hpp"

#include "os/descriptor.hpp"
#include "os/sandbox/real_path.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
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

std::string interpreter_line(int file) {
  constexpr std::size_t longest_line = 256; // The kernel reads no more.
  std::array<char, longest_line + 1> start{};
  if (::pread(file, start.data(), longest_line, 0) < 2 || start[0] != '#' || start[1] != '!') {
    return {};
  }
  std::string_view line(&start[2]);
  line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
  return std::string(line.substr(0, line.find('\n')));
}

GrantedPaths interpreters_of(const std::string& program) {
  const Descriptor file(open_real_path(program, O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  std::istringstream words(interpreter_line(file.get()));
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
