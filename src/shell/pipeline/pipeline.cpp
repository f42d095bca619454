#include "shell/pipeline/pipeline.hpp"

#include "base/text.hpp"
#include "shell/pipeline/endings.hpp"
#include "shell/pipeline/monitor.hpp"
#include "shell/pipeline/redirects.hpp"
#include "shell/pipeline/short_writer.hpp"
#include "shell/program_failures.hpp"
#include "shell/remote/helper.hpp"
#include "shell/session.hpp"
#include "shell/shell.hpp"
#include "shell/system.hpp"
#include "shell/unwinding.hpp"

#include <algorithm>
#include <thread>

namespace leat::shell {

namespace {

/// The last stage that is written in leat runs on the calling thread, and any others get threads.
class Pipeline {
public:
  Pipeline(Shell& shell, std::vector<StageRequest> requests)
      : shell_(shell), stages_(requests.size()), monitor_(stages_),
        allowed_statuses_(shell.context().allowed_statuses) {
    for (std::size_t position = 0; position < stages_.size(); ++position) {
      Stage& stage = stages_[position];
      stage.request = std::move(requests[position]);
      if (stage.request.kind == program::StageKind::command && !stage.request.words.empty()) {
        stage.handler = find_handler(shell.context(), stage.request.words.front());
      }
    }
  }

  Value run() {
    if (stages_.size() > 1) {
      shell_.scope().check_room_for_stage();
    }
    lay_streams();
    std::optional<Shell::Obligation> to_finish;
    if (stages_.size() > 1 || stages_[0].pending_file) {
      to_finish.emplace(shell_);
    }
    Value result;
    try {
      result =
          stages_.size() == 1 && stages_[0].is_written_in_leat() ? run_lone_block() : run_stages();
      confirm_outer_producers();
    } catch (Failure& failure) {
      failure.diagnostic.message += give_up_files();
      throw;
    } catch (const Exit& exit) {
      exit.status == 0 ? commit_files() : static_cast<void>(give_up_files());
      throw;
    } catch (...) {
      give_up_files();
      throw;
    }
    commit_files();
    return result;
  }

private:
  void lay_streams() {
    for (Stage& stage : stages_) {
      stage.streams = shell_.scope().streams;
    }
    for (std::size_t reader = 1; reader < stages_.size(); ++reader) {
      connect(reader);
    }
    for (Stage& stage : stages_) {
      if (!stage.request.redirections.empty()) {
        shell_.note_line(stage.request.location);
        apply_redirects(shell_, stage);
      }
    }
    const std::shared_ptr<Source>& input = stages_[0].streams.input;
    outer_pipe_ = input->confirm_end ? input : nullptr;
  }

  void connect(std::size_t reader) {
    Stage& producer = stages_[reader - 1];
    os::Pipe pipe = open_pipe();
    producer.edge = {.read_end = std::move(pipe.read_end),
                     .sink = std::make_shared<DescriptorSink>(std::move(pipe.write_end), "a pipe")};
    producer.streams.output = producer.edge.sink;
    const std::vector<std::string>& words = producer.request.words;
    const auto source = std::make_shared<Source>(
        producer.edge.read_end.get(),
        words.empty() ? "the piped input" : "the output of " + excerpt(words.front()));
    source->confirm_end = [this, reader](Shell& reading_shell) {
      monitor_.wait_for_stages(reading_shell, reader);
      // In `fetch | { gunzip | from-json }` the decoder's producers include `fetch`.
      if (outer_pipe_ && os::is_used_up(outer_pipe_->descriptor())) {
        outer_pipe_->confirm_end(reading_shell);
      }
      throw_leftmost_ending(reading_shell, stages_, reader, allowed_statuses_);
    };
    stages_[reader].streams.input = source;
  }

  static Value call_block(Shell& shell, const Stage& stage) {
    return shell.with_variables(stage.request.variables, [&] {
      if (stage.handler) {
        run_handler(shell, *stage.handler, stage.request.words);
        return Value();
      }
      return shell.machine().apply(stage.request.block);
    });
  }

  Value run_lone_block() {
    const Stage& stage = stages_[0];
    return shell_.with_streams(stage.streams, [&] { return call_block(shell_, stage); });
  }

  Value run_stages() {
    shell_.flush();
    Value result;
    try {
      const std::vector<Stage*> blocks = blocks_left_to_run();
      start_programs();
      const bool must_drain = monitor_.start_draining();
      if (!blocks.empty()) {
        if (must_drain || blocks.front() != &stages_.back()) {
          monitor_.start_thread();
        }
        start_threads(std::span(blocks).first(blocks.size() - 1));
        result = run_local_stage(*blocks.back());
      }
      monitor_.wait(shell_);
    } catch (...) {
      abandon(std::current_exception());
      throw;
    }
    join_threads();
    if (monitor_.trouble()) {
      std::rethrow_exception(monitor_.trouble());
    }
    throw_if_interrupted(shell_, stages_);
    throw_leftmost_ending(shell_, stages_, stages_.size(), allowed_statuses_);
    return result;
  }

  /// The stages that are written in leat, less a first one that could be run at once.
  std::vector<Stage*> blocks_left_to_run() {
    std::vector<Stage*> blocks;
    for (Stage& stage : stages_) {
      if (&stage == &stages_.front() && !shell_.session().options().helper_stages &&
          run_if_short_writer(shell_, stage)) {
        monitor_.stage_returned(stage, nullptr);
      } else if (stage.is_written_in_leat()) {
        blocks.push_back(&stage);
      }
    }
    return blocks;
  }

  void start_programs() {
    for (Stage& stage : stages_) {
      if (stage.is_written_in_leat()) {
        continue;
      }
      const bool is_lone_word = stages_.size() == 1 && stage.request.words.size() == 1;
      try {
        start_program(stage);
      } catch (Failure& failure) {
        if (is_lone_word) {
          suggest_quotes(failure, stage.request.location);
        }
        monitor_.stage_returned(stage, std::current_exception());
      }
    }
  }

  void start_program(Stage& stage) {
    shell_.note_line(stage.request.location);
    Command command{.words = std::move(stage.request.words),
                    .descriptors = {stage.streams.input->descriptor(),
                                    descriptor_for(stage.streams.output, monitor_.drains()),
                                    descriptor_for(stage.streams.errors, monitor_.drains()), -1}};
    shell_.with_variables(stage.request.variables, [&] {
      stage.child.emplace(shell_, std::move(command));
      return Value();
    });
    // A reader of a pipe, named or not, meets its end only once this process has let go too.
    stage.streams = {};
    if (stage.edge.sink) {
      stage.edge.sink->close();
    }
  }

  Scope scope_of(const Stage& stage) const {
    Scope scope = shell_.scope();
    scope.streams = stage.streams;
    ++scope.stage_depth;
    return scope;
  }

  void start_threads(std::span<Stage* const> stages) {
    threads_.reserve(stages.size());
    for (Stage* stage : stages) {
      share(stage->request.block);
      threads_.emplace_back(stage,
                            start_thread_for([this, stage, scope = scope_of(*stage)]() mutable {
                              run_on_own_thread(*stage, std::move(scope));
                            }));
    }
  }

  void run_on_own_thread(Stage& stage, Scope scope) {
    std::exception_ptr ending;
    try {
      const auto cancellation = std::make_shared<Cancellation>();
      monitor_.set_stop(stage, [cancellation] { cancellation->cancel(); });
      Shell shell(shell_.session(), std::move(scope), cancellation);
      call_stage(shell, stage);
      shell.flush();
    } catch (...) {
      ending = std::current_exception();
    }
    monitor_.stage_returned(stage, ending);
  }

  /// One stage of several, which may run in another process.
  Value call_stage(Shell& shell, const Stage& stage) const {
    shell.poll();
    std::optional<Value> value;
    // Only a process can be stopped with its job.
    const bool wants_helper =
        shell.session().options().helper_stages || (shell.scope().job && &stage != &stages_.back());
    if (wants_helper && !stage.handler) {
      shell.with_variables(stage.request.variables, [&] {
        value = remote::run_in_helper(shell, stage.request.block);
        return Value();
      });
    }
    return value ? std::move(*value) : call_block(shell, stage);
  }

  Value run_local_stage(Stage& stage) {
    Attention::Limit limit(shell_.stopping());
    monitor_.set_stop(stage, [&] { limit.expire(); });
    const AtExit forget_limit([&] { monitor_.set_stop(stage, {}); });
    Value result;
    std::exception_ptr ending;
    try {
      result = shell_.with_scope(scope_of(stage), [&] { return call_stage(shell_, stage); });
    } catch (const Expired& expired) {
      if (expired.identity != &limit) {
        throw;
      }
    } catch (const Interrupted&) {
      throw;
    } catch (const Cancelled&) {
      throw;
    } catch (...) {
      ending = std::current_exception();
    }
    monitor_.stage_returned(stage, ending);
    return &stage == &stages_.back() ? result : Value();
  }

  void abandon(const std::exception_ptr& reason) {
    for (Stage& stage : stages_) {
      const bool has_thread = std::ranges::count(threads_, &stage, &StageThread::stage) > 0;
      if (!stage.child && !has_thread) {
        monitor_.stage_returned(stage, nullptr);
      }
    }
    monitor_.abandon(reason);
    join_threads();
  }

  void join_threads() {
    for (StageThread& entry : threads_) {
      entry.thread.join();
    }
  }

  /// In `dump | { gzip > backup }` the file is as safe as in `dump | gzip > backup`.
  void confirm_outer_producers() {
    Source& input = *shell_.scope().streams.input;
    const auto has_file = [](const Stage& stage) { return stage.pending_file.has_value(); };
    if (input.confirm_end && std::ranges::any_of(stages_, has_file) &&
        os::has_hung_up(input.descriptor())) {
      input.confirm_end(shell_);
    }
  }

  void commit_files() {
    for (Stage& stage : stages_) {
      if (stage.pending_file) {
        stage.pending_file->commit(shell_);
      }
    }
  }

  std::string give_up_files() {
    std::string note;
    for (Stage& stage : stages_) {
      if (stage.pending_file) {
        note += stage.pending_file->give_up(shell_);
      }
    }
    return note;
  }

  struct StageThread {
    Stage* stage;
    std::thread thread;
  };

  Shell& shell_;
  std::vector<Stage> stages_;
  Monitor monitor_;
  std::vector<int> allowed_statuses_;
  /// What the first stage reads, if an enclosing pipeline writes it.
  std::shared_ptr<Source> outer_pipe_;
  std::vector<StageThread> threads_;
};

} // namespace

Value run_pipeline(Shell& shell, std::vector<StageRequest> requests) {
  return Pipeline(shell, std::move(requests)).run();
}

} // namespace leat::shell
