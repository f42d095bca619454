// Connects the official client to the server that the arguments name. Each line of the input is
// {"method": "callTool" | "listTools", "params": ..., "abortAfterFile": path?}, and gets one line
// with the result or {"error": message}.
import { existsSync } from "node:fs";
import { createInterface } from "node:readline";

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const [command, ...args] = process.argv.slice(2);
const client = new Client({ name: "leat-tests", version: "1" });
await client.connect(new StdioClientTransport({ command, args, env: process.env }));

async function perform({ method, params, abortAfterFile }) {
  if (method === "listTools") {
    return client.listTools();
  }
  const controller = new AbortController();
  const watch = setInterval(() => {
    if (abortAfterFile && existsSync(abortAfterFile)) {
      controller.abort();
    }
  }, 10);
  try {
    return await client.callTool(params, undefined, { signal: controller.signal });
  } finally {
    clearInterval(watch);
  }
}

for await (const line of createInterface({ input: process.stdin })) {
  const result = await perform(JSON.parse(line)).catch((error) => ({ error: String(error) }));
  console.log(JSON.stringify(result));
}
await client.close();
