#include "shell/shell.hpp"

#include "shell/environment.hpp"
#include "shell/session.hpp"
#include "shell/unwinding.hpp"
#include "value/compare.hpp"

#include <ranges>

namespace leat::shell {

namespace {

struct SavedScope final : vm::Context {
  explicit SavedScope(Scope saved) : scope(std::move(saved)) {}

  Scope scope;
};

} // namespace

/// Lays other streams for as long as it lives.
class Shell::StreamChange {
public:
  StreamChange(Shell& shell, Streams streams)
      : shell_(shell), outer_streams_(std::exchange(shell.scope_.streams, std::move(streams))),
        outer_output_(shell.output_), outer_count_(shell.outputs_.size()),
        outer_context_(shell.current_context()), outer_changes_(shell.context_changes_) {
    shell_.output_ = &shell_.output_for(shell_.scope_.streams.output);
    shell_.set_current_context(nullptr);
  }

  StreamChange(const StreamChange&) = delete;
  StreamChange& operator=(const StreamChange&) = delete;

  ~StreamChange() {
    shell_.flush_quietly_from(outer_count_);
    shell_.outputs_.resize(outer_count_);
    shell_.output_ = outer_output_;
    shell_.scope_.streams = std::move(outer_streams_);
    const bool is_unchanged = shell_.context_changes_ == outer_changes_;
    shell_.set_current_context(is_unchanged ? outer_context_ : nullptr);
  }

  /// Two sinks may lead to one file, so only one of them at a time has bytes waiting.
  Value run(const Body& body) const {
    const bool moves = shell_.output_ != outer_output_;
    if (moves && shell_.output_->capture() == nullptr) {
      shell_.flush_all_but(shell_.output_);
    }
    Value result = body();
    if (moves) {
      shell_.output_->flush();
    }
    return result;
  }

private:
  Shell& shell_;
  Streams outer_streams_;
  Output* outer_output_;
  std::size_t outer_count_;
  const vm::Context* outer_context_;
  std::uint64_t outer_changes_;
};

Shell::Shell(Session& session, Scope scope, std::shared_ptr<Cancellation> cancellation)
    : vm::Host(flag_), session_(session), scope_(std::move(scope)),
      stopping_(flag_, std::move(cancellation)), machine_(*this) {
  output_ = &output_for(scope_.streams.output);
}

Shell::~Shell() {
  flush_quietly();
}

Shell& Shell::of(const vm::Call& call) {
  auto& shell = static_cast<Shell&>(call.host());
  if (shell.context().oversight.is_audited()) {
    shell.note_line(call.location());
  }
  return shell;
}

void Shell::note_line(const Location& location) {
  if (context().oversight.is_audited()) {
    line_ = location.line();
  }
}

Context& Shell::change_context() {
  ++context_changes_;
  set_current_context(nullptr);
  return scope_.context;
}

Value Shell::with_variables(const Variables& variables, const Body& body) {
  if (variables.empty()) {
    return body();
  }
  Overrides outer;
  for (const auto& [name, value] : variables) {
    if (const auto before = context().environment->find(name);
        before != context().environment->end()) {
      outer.insert(*before);
    }
  }
  const AtExit undo([&] {
    Overrides& overrides = change_context().own_environment();
    for (const auto& [name, value] : variables) {
      overrides.erase(name);
    }
    overrides.merge(outer);
  });
  for (const auto& [name, value] : variables) {
    change_context().set_variable(name, value);
  }
  return body();
}

Value Shell::with_streams(Streams streams, const Body& body) {
  const StreamChange change(*this, std::move(streams));
  return change.run(body);
}

Value Shell::with_scope(Scope scope, const Body& body) {
  const StreamChange change(*this, std::move(scope.streams));
  const std::uint64_t changes = context_changes_;
  const auto exchange = [&] {
    std::swap(scope_.context, scope.context);
    std::swap(scope_.job, scope.job);
    std::swap(scope_.strays, scope.strays);
    std::swap(scope_.stage_depth, scope.stage_depth);
    std::swap(scope_.task_depth, scope.task_depth);
    context_changes_ = changes;
  };
  exchange();
  const AtExit undo(exchange);
  return change.run(body);
}

Value Shell::capture(const Body& body) {
  const Obligation to_take_the_output(*this);
  const StreamChange change(*this, {.input = scope_.streams.input,
                                    .output = std::make_shared<CaptureSink>(),
                                    .errors = scope_.streams.errors});
  change.run(body);
  return output_->capture()->take();
}

Output& Shell::output_for(const std::shared_ptr<Sink>& sink) {
  // An `Output` would hold the sink too. Not searching for a new one keeps nested captures linear.
  if (sink.use_count() > 1) {
    for (const auto& output : outputs_ | std::views::reverse) {
      if (output->sink() == sink) {
        return *output;
      }
    }
  }
  return *outputs_.emplace_back(std::make_unique<Output>(*this, sink));
}

Output& Shell::errors() {
  Output& errors = output_for(scope_.streams.errors);
  flush_all_but(&errors);
  return errors;
}

void Shell::flush() {
  flush_all_but(nullptr);
}

void Shell::flush_all_but(const Output* kept) {
  for (const auto& output : outputs_) {
    if (output.get() != kept) {
      output->flush();
    }
  }
}

void Shell::flush_quietly_from(std::size_t first_output) noexcept {
  for (const auto& output : outputs_ | std::views::drop(first_output)) {
    try {
      output->flush();
    } catch (...) {
      stopping_.put_back(std::current_exception());
    }
  }
}

bool Shell::can_be_replaced() const {
  return obligations_ == 0 && stopping_.takes_signals() && !context().oversight.is_audited() &&
         session_.options().owns_process && session_.ending_parts().empty();
}

vm::Checkpoint Shell::checkpoint() {
  const CaptureSink* capture = output_->capture();
  return {.position = capture != nullptr ? capture->size() + output_->buffer().size() : 0};
}

void Shell::remember(Failure failure) {
  constexpr std::size_t most_remembered = 8;
  if (recovered_.size() == most_remembered) {
    recovered_.erase(recovered_.begin());
  }
  recovered_.push_back(std::move(failure));
}

void Shell::rewind(vm::Checkpoint checkpoint) {
  if (CaptureSink* capture = output_->capture()) {
    capture->truncate(checkpoint.position);
    output_->buffer().resize(checkpoint.position - capture->size());
  }
}

std::optional<Failure> Shell::recovered_failure(const Value& record) const {
  const auto agrees = [&](const Value& known, std::string_view name) {
    const Value* given = record.find(name);
    return given != nullptr && equal(known.field(name), *given);
  };
  for (const Failure& failure : recovered_ | std::views::reverse) {
    if (const Value known = vm::error_record(failure);
        agrees(known, "line") && agrees(known, "cmd")) {
      return failure;
    }
  }
  return std::nullopt;
}

std::shared_ptr<const vm::Context> Shell::save_context() {
  auto saved = std::make_shared<SavedScope>(scope_);
  ++context_changes_;
  set_current_context(saved.get());
  return saved;
}

Value Shell::run_in_context(const vm::Context& context, const Body& clause) {
  Scope scope = static_cast<const SavedScope&>(context).scope;
  scope.job = scope_.job;
  scope.strays = scope_.strays;
  scope.stage_depth = scope_.stage_depth;
  scope.task_depth = scope_.task_depth;
  return with_scope(std::move(scope), [&] {
    set_current_context(&context);
    return clause();
  });
}

Environment& Shell::environment() {
  if (!environment_ || !environment_->describes(context())) {
    environment_ = std::make_unique<Environment>(context());
  }
  return *environment_;
}

} // namespace leat::shell
