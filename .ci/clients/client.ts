// Drives `rigor mcp` with an official TypeScript client.
// Usage, in a scratch copy of a Ruby project that has bugs: client.js RIGOR sdk|client

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as SdkClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as SdkTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const BASELINE = ".rigor-baseline.yml";
const PROTOCOL = "2026-07-28";
const IDENTITY = { name: "rigor-ci", version: "1" };

/** What the two generations of the client have in common. */
interface Session {
  listTools(): Promise<{ tools: { name: string }[] }>;
  callTool(call: { name: string; arguments: Record<string, unknown> }): Promise<Result>;
  close(): Promise<void>;
}

type Result = Record<string, unknown>;

/** The first generation, which shakes hands with `initialize`. */
async function connectSdk(command: string): Promise<Session> {
  const client = new SdkClient(IDENTITY);
  await client.connect(new SdkTransport({ command, args: ["mcp"] }));
  assert.equal(client.getServerVersion()?.name, "rigor");
  return client;
}

/** The second generation, which must find the stateless protocol on its own. */
async function connectClient(command: string): Promise<Session> {
  const client = new Client(IDENTITY, { versionNegotiation: { mode: "auto" } });
  await client.connect(new StdioClientTransport({ command, args: ["mcp"] }));
  assert.equal(client.getNegotiatedProtocolVersion(), PROTOCOL);
  return client;
}

/** Lists the tools, checks the project and passes through the gate. */
async function drive(session: Session, report: { error_count: number }): Promise<void> {
  const names = (await session.listTools()).tools.map((tool) => tool.name);
  assert.ok(names.includes("rigor_check") && names.includes("rigor_baseline_generate"), names.join());

  const checked = await session.callTool({ name: "rigor_check", arguments: {} });
  assert.ok(!checked.isError, text(checked));
  assert.ok(report.error_count > 0, "the project has no bugs to find");
  assert.deepEqual(JSON.parse(text(checked)), report);
  assert.deepEqual(checked.structuredContent, report);

  const refused = await session.callTool({ name: "rigor_baseline_generate", arguments: {} });
  assert.ok(refused.isError, text(refused));
  assert.equal(JSON.parse(text(refused)).error.code, "confirmation_required");
  assert.ok(!existsSync(BASELINE), "a refused call wrote the baseline");

  const confirmed = await session.callTool({ name: "rigor_baseline_generate", arguments: { confirm: true } });
  assert.ok(!confirmed.isError, text(confirmed));
  assert.match(readFileSync(BASELINE, "utf8"), /ignored:/);
}

function text(result: Result): string {
  return (result.content as { text: string }[]).map((block) => block.text).join("");
}

const [rigor, library] = process.argv.slice(2);
assert.ok(rigor && (library === "sdk" || library === "client"), "usage: client.js RIGOR sdk|client");
const printed = spawnSync(rigor, ["check", "--format", "json"], { encoding: "utf8" }).stdout;
const session = await (library === "sdk" ? connectSdk(rigor) : connectClient(rigor));
try {
  await drive(session, JSON.parse(printed));
} finally {
  await session.close();
}
console.log(`ok: @modelcontextprotocol/${library}`);
