// The commonest edit leaves a file's top-level names as they were. Then every statement whose text
// is the same means what it did, and the earlier check's answers for it only need new node ids.
#pragma once

#include "check/schedule.hpp"
#include "syntax/tree.hpp"

#include <cstdint>
#include <memory>
#include <vector>

namespace leat::check {

struct CheckedFile;
struct Names;

class LocalEdit {
public:
  /// Null if the statements do not bind the same names in the same order. Both arguments must
  /// outlive the result.
  static std::unique_ptr<LocalEdit> between(const CheckedFile& earlier, const syntax::Tree& tree);

  const CheckedFile& earlier() const { return earlier_; }

  /// Whether the statement at this position is the same, had no error in a name, and loads nothing.
  bool keeps(std::uint32_t statement) const { return kept_[statement]; }

  /// The new id of a node of a kept statement, or of a top-level name.
  syntax::NodeId moved(syntax::NodeId node) const;

  /// Does for a kept statement what resolving its names would.
  void carry_names(std::uint32_t statement, Names& names, StatementNeeds& needs) const;

  /// Adds the schedules of the lists inside kept statements.
  void carry_steps(Names& names) const;

private:
  LocalEdit(const CheckedFile& earlier, const syntax::Tree& tree)
      : earlier_(earlier), tree_(tree) {}

  std::uint32_t earlier_statement_of(syntax::NodeId node) const;
  std::uint32_t shift(std::uint32_t statement) const;

  const CheckedFile& earlier_;
  const syntax::Tree& tree_;
  std::vector<bool> kept_;
};

} // namespace leat::check
