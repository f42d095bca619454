#include "shell/pipeline/redirects.hpp"

#include "base/text.hpp"
#include "shell/files.hpp"
#include "shell/shell.hpp"

#include <fcntl.h>

#include <algorithm>

namespace leat::shell {

namespace {

using program::Redirect;

/// Order means nothing, so the redirects are sorted by stream before any is opened.
struct RedirectsByStream {
  const Redirection* input = nullptr;
  const Redirection* output = nullptr;
  const Redirection* errors = nullptr;

  explicit RedirectsByStream(const std::vector<Redirection>& redirections) {
    for (const Redirection& redirection : redirections) {
      slot(redirection.kind) = &redirection;
    }
  }

  const Redirection*& slot(Redirect kind) {
    switch (kind) {
    case Redirect::input_file:
    case Redirect::input_text:
      return input;
    case Redirect::replace_output:
    case Redirect::append_output:
    case Redirect::truncate_output:
    case Redirect::output_to_errors:
      return output;
    case Redirect::truncate_errors:
    case Redirect::append_errors:
    case Redirect::errors_to_output:
      break;
    }
    return errors;
  }
};

bool names_a_file(const Redirection* redirection) {
  return redirection != nullptr && program::takes_operand(redirection->kind);
}

/// A failure to open something points at its path.
template <typename Open>
auto open_at(const Redirection& redirection, Open open) {
  try {
    return open();
  } catch (Failure& failure) {
    failure.diagnostic.labels.insert(failure.diagnostic.labels.begin(),
                                     Label{.location = redirection.location});
    throw;
  }
}

std::shared_ptr<Source> open_input(Shell& shell, const Redirection& redirection,
                                   const Streams& given) {
  if (redirection.kind == Redirect::input_text) {
    return std::make_shared<Source>(redirection.operand);
  }
  const std::string_view path = redirection.operand.as_text();
  if (path == "/dev/stdin") {
    return given.input;
  }
  return std::make_shared<Source>(open_file(shell, path, O_RDONLY), escape_controls(path));
}

/// The names of the standard streams mean the scope's, which need not be the process's.
std::shared_ptr<Sink> open_output(Shell& shell, const Redirection& redirection,
                                  const Streams& given, std::optional<PendingFile>* pending) {
  const std::string_view path = redirection.operand.as_text();
  if (path == "/dev/stdout" || path == "/dev/fd/1") {
    return given.output;
  }
  if (path == "/dev/stderr" || path == "/dev/fd/2") {
    return given.errors;
  }
  std::string name = '`' + escape_controls(path) + '`';
  if (pending != nullptr && redirection.kind == Redirect::replace_output) {
    if (os::Destination destination = find_destination(shell, path); !destination.is_stream) {
      pending->emplace(shell, std::move(destination), redirection.location);
      return std::make_shared<DescriptorSink>((*pending)->descriptor(), std::move(name));
    }
  }
  const bool appends =
      redirection.kind == Redirect::append_output || redirection.kind == Redirect::append_errors;
  const int flags = O_WRONLY | O_CREAT | (appends ? O_APPEND : O_TRUNC);
  return std::make_shared<DescriptorSink>(open_file(shell, path, flags), std::move(name));
}

} // namespace

void apply_redirects(Shell& shell, Stage& stage) {
  const RedirectsByStream by_stream(stage.request.redirections);
  const Redirection* output = by_stream.output;
  const Redirection* errors = by_stream.errors;
  const Streams given = stage.streams;
  if (const Redirection* input = by_stream.input) {
    stage.streams.input = open_at(*input, [&] { return open_input(shell, *input, given); });
  }
  // Two descriptors on one file would write over each other, so `> log 2> log` is `> log 2>&1`.
  const bool errors_follow_output =
      errors != nullptr &&
      (!names_a_file(errors) ||
       (names_a_file(output) && output->operand.as_text() == errors->operand.as_text()));
  if (names_a_file(output)) {
    auto* pending = errors_follow_output ? nullptr : &stage.pending_file;
    stage.streams.output =
        open_at(*output, [&] { return open_output(shell, *output, given, pending); });
  }
  if (errors != nullptr && !errors_follow_output) {
    const Streams so_far = stage.streams;
    stage.streams.errors =
        open_at(*errors, [&] { return open_output(shell, *errors, so_far, nullptr); });
  }
  if (output != nullptr && !names_a_file(output)) {
    stage.streams.output = stage.streams.errors;
  }
  if (errors_follow_output) {
    stage.streams.errors = stage.streams.output;
  }
}

} // namespace leat::shell
