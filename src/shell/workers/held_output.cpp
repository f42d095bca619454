#include "shell/workers/held_output.hpp"

#include "shell/shell.hpp"

#include <algorithm>
#include <utility>

namespace leat::shell {

class HeldOutput::Inlet final : public Sink {
public:
  Inlet(std::shared_ptr<HeldOutput> held, bool is_errors)
      : held_(std::move(held)), is_errors_(is_errors) {}

  void append(std::string_view bytes, Shell* shell) override {
    held_->append(bytes, is_errors_, shell);
  }

private:
  std::shared_ptr<HeldOutput> held_;
  bool is_errors_;
};

Streams HeldOutput::streams(bool merged) {
  const auto output = std::make_shared<Inlet>(shared_from_this(), false);
  return {std::make_shared<Source>(), output,
          merged ? output : std::make_shared<Inlet>(shared_from_this(), true)};
}

void HeldOutput::append(std::string_view bytes, bool is_errors, Shell* shell) {
  const std::scoped_lock lock(mutex_);
  bytes_.append(bytes, shell);
  if (runs_.empty() || runs_.back().is_errors != is_errors) {
    runs_.push_back({.is_errors = is_errors});
  }
  runs_.back().end = bytes_.size();
}

std::uint64_t HeldOutput::size() const {
  const std::scoped_lock lock(mutex_);
  return runs_.empty() ? 0 : runs_.back().end;
}

HeldOutput::Run HeldOutput::run_at(std::uint64_t position) const {
  const std::scoped_lock lock(mutex_);
  return *std::ranges::upper_bound(runs_, position, {}, &Run::end);
}

bool HeldOutput::replay(Shell& shell, std::uint64_t from, std::uint64_t below) {
  bool ends_line = true;
  while (from < below) {
    const Run run = run_at(from);
    const std::uint64_t end = std::min(run.end, below);
    Output& stream = run.is_errors ? shell.errors() : shell.output();
    bytes_.read(from, end, [&](std::string_view piece) {
      stream.write(piece);
      ends_line = piece.ends_with('\n');
    });
    stream.end_message();
    from = end;
  }
  return ends_line;
}

} // namespace leat::shell
