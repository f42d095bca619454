// The operations that the machine leaves to its host.
#include "base/text.hpp"
#include "os/glob.hpp"
#include "shell/environment.hpp"
#include "shell/files.hpp"
#include "shell/jobs/background.hpp"
#include "shell/pipeline/pipeline.hpp"
#include "shell/readmission.hpp"
#include "shell/session.hpp"
#include "shell/shell.hpp"
#include "shell/words.hpp"
#include "value/list.hpp"

#include <fmt/core.h>

namespace leat::shell {

namespace {

Value expand_glob(Shell& shell, const vm::Call& call) {
  std::string pattern;
  std::string written;
  for (std::size_t position = 0; position < call.arguments().size(); ++position) {
    const std::string_view piece = call.text(position);
    pattern += position % 2 == 0 ? os::quote_glob(piece) : std::string(piece);
    written += piece;
  }
  Value paths = Value::empty_list();
  for (const std::string& path : glob(shell, pattern)) {
    push_back(paths, Value::string(path.starts_with('-') ? "./" + path : path));
  }
  if (paths.items().empty()) {
    throw Failure(failures::no_match, fmt::format("no path matches `{}`", excerpt(written)),
                  fmt::format("if there may be none, write `...!{{glob '{}'}}`; to pass the `*` "
                              "itself, put the word in quotes",
                              excerpt(written)));
  }
  return paths;
}

StageRequest read_stage(const program::StagePlan& plan, const vm::Call& call, std::size_t& next) {
  StageRequest stage{.kind = plan.kind, .location = call.location(next)};
  if (plan.kind == program::StageKind::block) {
    stage.block = call.take(next++);
  } else {
    stage.words = texts_of(call[next++]);
  }
  for (const std::string& name : plan.variables) {
    stage.variables.emplace_back(name, call.text(next++));
  }
  for (const program::Redirect kind : plan.redirects) {
    Redirection& redirection = stage.redirections.emplace_back(Redirection{.kind = kind});
    if (program::takes_operand(kind)) {
      redirection.location = call.location(next);
      redirection.operand = call.take(next++);
    }
  }
  return stage;
}

} // namespace

Value Shell::primitive(program::Primitive primitive, vm::Call& call) {
  using enum program::Primitive;
  Shell& shell = of(call);
  switch (primitive) {
  case capture: {
    Value output = shell.capture([&] { return call.apply(call[0]); });
    shorten_text(output, without_line_end(output.as_text()).size());
    return output;
  }
  case expand_glob:
    return shell::expand_glob(shell, call);
  case home:
    return Value::string(home_path(shell));
  case arguments:
    return list_of_texts(*context().arguments);
  case environment:
    return shell.environment().map();
  case script:
    return Value::string(script_path(call));
  case module:
    return session_.modules().run_once(shell, std::string(call.text(0)), call[1]);
  case background:
    return run_in_background(shell, call.take(0), call.location());
  case export_value:
    session_.export_value(call.code().id(), static_cast<std::size_t>(call.integer(0)),
                          call.take(1));
    return {};
  case readmit:
    return shell::readmit(call);
  case readmit_call:
    return shell::readmit_call(call);
  }
  std::unreachable();
}

Value Shell::pipeline(const program::PipelinePlan& plan, vm::Call& call) {
  std::vector<StageRequest> stages;
  stages.reserve(plan.stages.size());
  std::size_t next_operand = 0;
  for (const program::StagePlan& stage : plan.stages) {
    stages.push_back(read_stage(stage, call, next_operand));
  }
  return run_pipeline(*this, std::move(stages));
}

} // namespace leat::shell
