#include "shell/jobs/editor_cells.hpp"

#include "base/quoting.hpp"
#include "base/text.hpp"
#include "shell/files.hpp"
#include "shell/input.hpp"
#include "shell/jobs/interactive.hpp"
#include "shell/session.hpp"
#include "shell/shell.hpp"
#include "wire/message.hpp"
#include "wire/packer.hpp"
#include "wire/unpacker.hpp"
#include "wire/validation.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <cctype>
#include <utility>

namespace leat::shell {
namespace {

/// Any name becomes a plain file name of its own.
std::string cell_file_name(std::string_view name) {
  std::string spelled;
  for (const char byte : name) {
    const auto code = static_cast<unsigned char>(byte);
    const bool is_plain = std::isalnum(code) != 0 || byte == '-' || byte == '_';
    spelled += is_plain ? std::string(1, byte) : fmt::format("%{:02X}", code);
  }
  return spelled + ".json";
}

} // namespace

EditorCell::EditorCell(Shell& shell, std::string name) : shell_(shell), name_(std::move(name)) {
  // Confined code must not reach the files, nor leave anything in them for code that is not.
  const std::string& folder = shell.session().part<Interactive>().cell_folder;
  if (!folder.empty() && !shell.context().oversight.is_confined()) {
    path_ = folder + '/' + cell_file_name(name_);
  }
}

std::optional<Value> EditorCell::read() const {
  if (path_.empty()) {
    auto& settings = shell_.session().part<Interactive>();
    const std::scoped_lock lock(settings.mutex);
    const auto found = settings.cells.find(name_);
    return found == settings.cells.end() ? std::nullopt : std::optional(found->second);
  }
  if (const auto status = file_status(shell_, path_, Links::follow);
      !status && status.error() == ENOENT) {
    return std::nullopt;
  }
  const Value text =
      Input(shell_, std::make_shared<Source>(open_file(shell_, path_, O_RDONLY), path_)).read_all();
  try {
    wire::KeptValue kept = wire::decode_kept(text.as_text());
    wire::require(kept.store.codes.size() == 0, "code in the place of data");
    return wire::Unpacker(std::move(kept.store), shell_.session().builtins()).unpack(kept.value);
  } catch (const wire::Malformed&) {
    throw Failure(
        failures::malformed,
        fmt::format("_ed-state: the file of the cell `{}` is damaged, or a later leat wrote it",
                    excerpt(name_)),
        advice_on_reset());
  }
}

void EditorCell::write(const Value& data) const {
  if (path_.empty()) {
    share(data);
    auto& settings = shell_.session().part<Interactive>();
    const std::scoped_lock lock(settings.mutex);
    settings.cells.insert_or_assign(name_, data);
    return;
  }
  wire::Packer packer;
  wire::Slot slot = packer.pack(data);
  const std::string text = wire::encode_kept({.store = packer.finish(), .value = std::move(slot)});
  os::make_private_folders(path_);
  auto file = os::Replacement::begin(find_destination(shell_, path_), S_IRUSR | S_IWUSR);
  auto written = file ? os::write_all(file->descriptor(), text) : std::unexpected(file.error());
  if (written) {
    written = file->commit();
  }
  if (!written) {
    throw file_failure(shell_, "write", path_, written.error());
  }
}

std::string EditorCell::advice_on_reset() const {
  return path_.empty() ? "" : "to start the cell afresh: rm " + escape_controls(posix_quote(path_));
}

} // namespace leat::shell
