// Advice from the real parser and checker. It never runs anything.
#pragma once

#include "check/checker.hpp"
#include "repl/advice/outline.hpp"
#include "repl/advice/surroundings.hpp"
#include "repl/editing/advisor.hpp"

#include <map>
#include <string>

namespace leat::repl {

class LanguageAdvisor final : public Advisor {
public:
  explicit LanguageAdvisor(Surroundings surroundings);

  void move_to(Surroundings surroundings);

  std::vector<Highlight> highlight(std::string_view text) override;
  bool is_open(std::string_view text) override;
  std::optional<std::size_t> depth_after(std::string_view text) override;
  std::optional<Problem> find_problem(std::string_view text) override;
  Completions complete(std::string_view text, std::size_t cursor) override;

private:
  bool is_command(const std::string& name, const Outline& outline);

  Surroundings surroundings_;
  std::map<std::string, bool> programs_found_;
};

} // namespace leat::repl
