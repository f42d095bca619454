#include "os/sandbox/system_paths.hpp"

#include "os/descriptor.hpp"
#include "os/sandbox/real_path.hpp"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <initializer_list>
#include <string_view>
#include <system_error>

namespace leat::os {

namespace {

void add_system_path(GrantedPaths& paths, const std::string& path) {
  if (::access(path.c_str(), F_OK) != 0) {
    return;
  }
  std::string real = real_path(path);
  if (std::ranges::none_of(paths, [&](const std::string& root) { return is_within(real, root); })) {
    paths.push_back(std::move(real));
  }
}

void add_system_entries(GrantedPaths& paths, const char* folder,
                        std::initializer_list<std::string_view> prefixes) {
  std::error_code missing;
  for (const auto& entry : std::filesystem::directory_iterator(folder, missing)) {
    const std::string name = entry.path().filename();
    if (std::ranges::any_of(prefixes, [&](auto prefix) { return name.starts_with(prefix); })) {
      add_system_path(paths, entry.path());
    }
  }
  if (is_shortage(missing.value())) {
    throw std::system_error(missing);
  }
}

SystemPaths find_system_paths() {
  SystemPaths paths;
  for (const char* path :
       {"/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store", "/proc/self/exe"}) {
    add_system_path(paths.readable, path);
  }
  for (const char* path :
       {"/etc/ssl/certs", "/etc/ssl/openssl.cnf", "/etc/pki/ca-trust", "/etc/hosts",
        "/etc/resolv.conf", "/etc/gitconfig", "/etc/gitattributes", "/dev/random", "/dev/urandom",
        "/proc/cpuinfo", "/proc/meminfo", "/sys/devices/system/cpu"}) {
    add_system_path(paths.readable, path);
  }
  add_system_entries(paths.readable, "/etc",
                     {"alternatives", "gai.conf", "host.conf", "java-", "ld.so.", "locale.alias",
                      "localtime", "mime.types", "nsswitch.conf", "os-release", "perl", "protocols",
                      "python3", "services", "terminfo"});
  for (const char* path : {"/dev/null", "/dev/zero", "/dev/full", "/dev/tty"}) {
    add_system_path(paths.writable, path);
  }
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (::isatty(stream) != 0) {
      add_system_path(paths.writable, descriptor_path(stream));
    }
  }
  for (const char* folder : {"/lib", "/lib64"}) {
    add_system_entries(paths.executable, folder, {"ld-linux", "ld-musl"});
  }
  return paths;
}

} // namespace

const SystemPaths& system_paths() {
  try {
    static const SystemPaths paths = find_system_paths();
    return paths;
  } catch (const std::system_error& shortage) {
    static const SystemPaths none{.error = shortage.code().value()};
    return none;
  }
}

} // namespace leat::os
