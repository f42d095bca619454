// Completes paths, and the names of programs.
#pragma once

#include "repl/advice/outline.hpp"
#include "repl/advice/surroundings.hpp"
#include "repl/completion/candidate.hpp"

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace leat::repl {

enum class PathFilter : std::uint8_t { any, folders, programs };

/// Completes the last part of the word that runs from `word_begin` to the outline's end.
Completions complete_path(const Surroundings& surroundings, const Outline& outline,
                          std::size_t word_begin, PathFilter filter);

std::vector<std::string> programs_starting_with(const Surroundings& surroundings,
                                                std::string_view start);

/// Whether a first word, a bare name or a path, would find a program.
bool is_program(const Surroundings& surroundings, const std::string& name);

} // namespace leat::repl
