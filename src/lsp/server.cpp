#include "lsp/server.hpp"

#include "base/text.hpp"
#include "lsp/protocol.hpp"
#include "lsp/publisher.hpp"
#include "lsp/transport.hpp"
#include "shell/outcome.hpp"
#include "shell/output.hpp"
#include "shell/shell.hpp"

#include <fmt/core.h>

#include <optional>
#include <utility>

namespace leat::lsp {
namespace {

/// A burst of edits to a longer text is checked once, at its end.
constexpr std::size_t longest_eager_text = 20'000;

constexpr std::string_view server_usage =
    "Usage: leat lsp [--stdio]\n\n"
    "Serves the Language Server Protocol on standard input and output, for an editor to start.\n";

class Server {
public:
  explicit Server(shell::Shell& shell) : transport_(shell), workspace_(shell) {}

  int run() {
    while (!has_exited_) {
      if (needs_publishing_ && !(may_wait_ && transport_.has_more())) {
        publish();
      }
      const auto message = transport_.receive();
      if (!message) {
        break;
      }
      receive(*message);
    }
    return is_shut_down_ ? 0 : 1;
  }

private:
  void publish() {
    needs_publishing_ = false;
    publisher_.publish();
  }

  void send_error(const json::value& id, ErrorNumber number, std::string_view message) {
    json::object reply;
    reply["id"] = id;
    reply["error"] = json::object{{"code", std::to_underlying(number)}, {"message", message}};
    send_message(transport_, std::move(reply));
  }

  void receive(std::string_view text) {
    const auto message = parse_json(text);
    if (!message) {
      send_error(nullptr, ErrorNumber::parse_error, message.error());
      return;
    }
    const json::value* id = find_member(*message, "id");
    const json::value* method = find_member(*message, "method");
    if (method == nullptr || !method->is_string()) {
      if (!message->is_object() ||
          !(message->get_object().contains("result") || message->get_object().contains("error"))) {
        send_error(id != nullptr ? *id : nullptr, ErrorNumber::invalid_request,
                   "a request names its method");
      }
      return;
    }
    const json::value none;
    const json::value* given = find_member(*message, "params");
    dispatch(id, method->get_string(), given != nullptr ? *given : none);
  }

  void dispatch(const json::value* id, std::string_view method, const json::value& parameters) {
    const auto refuse = [&](ErrorNumber number, std::string_view reason) {
      id != nullptr ? send_error(*id, number, reason)
                    : log_error(transport_, fmt::format("{}: {}", excerpt(method), reason));
    };
    try {
      if (id == nullptr) {
        take_notification(method, parameters);
        return;
      }
      json::object reply;
      reply["id"] = *id;
      reply["result"] = take_request(method, parameters);
      send_message(transport_, std::move(reply));
    } catch (const RequestError& error) {
      refuse(error.number, error.what());
    } catch (const std::logic_error& error) {
      refuse(ErrorNumber::internal_error, error.what());
    }
  }

  json::value take_request(std::string_view method, const json::value& parameters) {
    if (is_shut_down_ || (is_initialised_ && method == "initialize")) {
      throw RequestError(ErrorNumber::invalid_request,
                         is_shut_down_ ? "the server is shut down" : "the server is initialised");
    }
    if (method == "initialize") {
      return initialise(parameters);
    }
    if (!is_initialised_) {
      throw RequestError(ErrorNumber::not_initialised, "`initialize` comes first");
    }
    // This also notices a module that has changed on disk.
    publish();
    if (method == "shutdown") {
      is_shut_down_ = true;
      return nullptr;
    }
    return answer(workspace_, method, parameters);
  }

  json::value initialise(const json::value& parameters) {
    const json::value* folders = find_member(parameters, "workspaceFolders");
    if (folders != nullptr && folders->is_array()) {
      for (const json::value& folder : folders->get_array()) {
        workspace_.add_folder(path_of_uri(text_member(folder, "uri")));
      }
    } else if (find_member(parameters, "rootUri") != nullptr) {
      workspace_.add_folder(path_of_uri(text_member(parameters, "rootUri")));
    }
    is_initialised_ = true;
    return json::object{{"capabilities", capabilities()},
                        {"serverInfo", json::object{{"name", "leat"}, {"version", LEAT_VERSION}}}};
  }

  void take_notification(std::string_view method, const json::value& parameters) {
    has_exited_ = method == "exit";
    if (!is_initialised_ || is_shut_down_) {
      return;
    }
    needs_publishing_ = true;
    may_wait_ = false;
    if (method == "textDocument/didOpen") {
      const json::value& document = member(parameters, "textDocument");
      workspace_.set_text(text_member(document, "uri"), text_member(document, "text"),
                          version_of(document));
    } else if (method == "textDocument/didChange") {
      change(parameters);
    } else if (method == "textDocument/didClose") {
      workspace_.close(text_member(member(parameters, "textDocument"), "uri"));
    } else if (method == "textDocument/didSave" || method == "workspace/didChangeWatchedFiles") {
      // A program may have been installed since the last warning about it.
      publisher_.forget_analyses();
    }
  }

  static std::int64_t version_of(const json::value& document) {
    const json::value* version = find_member(document, "version");
    return version != nullptr && version->is_int64() ? version->get_int64() : 0;
  }

  /// If a change cannot be applied the text is no longer known, and nothing is answered from it
  /// until the editor sends the whole of it again.
  void change(const json::value& parameters) {
    const json::value& named = member(parameters, "textDocument");
    const std::string uri = text_member(named, "uri");
    const Document* document = workspace_.find(uri);
    std::optional<std::string> text;
    if (document != nullptr) {
      text = document->source->text();
    }
    try {
      for (const json::value& change : member(parameters, "contentChanges").as_array()) {
        if (find_member(change, "range") == nullptr) {
          text = text_member(change, "text");
        } else if (text) {
          const Span span = range_member(change, LineMap(*text));
          text->replace(span.begin, span.end - span.begin, text_member(change, "text"));
        }
      }
    } catch (const std::exception&) {
      workspace_.close(uri);
      throw;
    }
    if (text) {
      may_wait_ = text->size() > longest_eager_text;
      workspace_.set_text(uri, std::move(*text), version_of(named));
    }
  }

  Transport transport_;
  Workspace workspace_;
  Publisher publisher_{transport_, workspace_};
  bool is_initialised_ = false;
  bool is_shut_down_ = false;
  bool has_exited_ = false;
  bool needs_publishing_ = false;
  bool may_wait_ = false;
};

} // namespace

int serve(shell::Shell& shell, std::span<const std::string_view> arguments) {
  for (const std::string_view argument : arguments) {
    if (argument == "--help" || argument == "-h") {
      shell.output().write(server_usage);
      return 0;
    }
    if (argument != "--stdio") {
      shell::report(
          shell,
          Diagnostic{.message = fmt::format("`leat lsp` does not take `{}`", excerpt(argument)),
                     .hint = "an editor starts it as `leat lsp`, and names the files itself"});
      return 2;
    }
  }
  try {
    return Server(shell).run();
  } catch (const BrokenFraming& error) {
    shell::report(shell,
                  Diagnostic{.message = fmt::format("leat lsp: {}", error.what()),
                             .hint = "`leat lsp` is for an editor to start; see docs/editors.md"});
    return 1;
  }
}

} // namespace leat::lsp
