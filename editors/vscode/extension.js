// Starts `leat lsp` for the window's leat documents.
const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = () => {
  const server = { command: workspace.getConfiguration("leat").get("path"), args: ["lsp"] };
  client = new LanguageClient("leat", "leat", server, {
    documentSelector: [{ language: "leat" }],
    synchronize: { fileEvents: workspace.createFileSystemWatcher("**/*.leat") },
  });
  return client.start();
};

exports.deactivate = () => client?.stop();
