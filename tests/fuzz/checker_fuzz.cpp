// Any text is either refused with diagnostics that render, or checked and compiled. Nothing runs.
#include "check/checker.hpp"
#include "library/library.hpp"
#include "vm/code.hpp"

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <string>

namespace {

using namespace leat;

program::IndexedFile file_of(const std::string& name, std::string text) {
  return {std::make_shared<SourceFile>(name, std::move(text)), name};
}

std::expected<program::IndexedFile, std::string> load_module(std::string_view /*importer*/,
                                                             std::string_view name) {
  if (name != "m") {
    return std::unexpected("no such file");
  }
  return file_of("m", "effect E { op : Int -> Int }\nlet d = from-json\nlet same = { |x| $x }");
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const check::Request request{.file = file_of("t.leat", {data, data + size}),
                               .kind = size % 2 == 0 ? check::UnitKind::script
                                                     : check::UnitKind::session,
                               .load_module = load_module};
  const check::Result result = check::Checker(library::builtins()).check(request);
  for (const Diagnostic& diagnostic : result.diagnostics) {
    if (diagnostic.labels.empty() || render(diagnostic, false).empty()) {
      std::abort();
    }
  }
  for (const check::TopName& name : result.names) {
    types::print(name.type);
  }
  if (result.unit) {
    vm::compile(result.unit, library::builtins());
  } else if (result.diagnostics.empty()) {
    std::abort();
  }
  return 0;
}
