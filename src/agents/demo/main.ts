/** The demo's agent: it speaks the Agent Client Protocol and follows a script. Its argument is its pace, in ms a step. */
import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { Readable, Writable } from "node:stream";
import { setTimeout } from "node:timers/promises";
import { agent, ndJsonStream, PROTOCOL_VERSION, type SessionUpdate } from "@agentclientprotocol/sdk";
import { turnFor } from "./script.js";

const pace = Number(process.argv[2] ?? 0);
const read = (path: string) => (existsSync(path) ? readFileSync(path, "utf8") : "");

agent({ name: "the-loop demo (scripted)" })
  .onRequest("initialize", () => ({ protocolVersion: PROTOCOL_VERSION, agentCapabilities: { loadSession: true } }))
  .onRequest("session/new", () => ({ sessionId: randomUUID() }))
  // The script goes by the files in its checkout, so there is no history to load.
  .onRequest("session/load", () => ({}))
  .onNotification("session/cancel", () => {})
  .onRequest("session/prompt", async ({ params: { sessionId, prompt }, client }) => {
    const send = async (update: SessionUpdate) => {
      await setTimeout(pace);
      await client.notify("session/update", { sessionId, update });
    };
    const text = prompt.map((block) => (block.type === "text" ? block.text : "")).join("\n");
    const field = (name: string) => new RegExp(`^(?:- )?${name}: \`?([\\w./-]+)`, "m").exec(text)?.[1] ?? "";
    const { files, report } = turnFor({
      node: field("node"),
      reviewer: field("reviewer"),
      folder: field("spec folder"),
      read,
    });
    for (const [path, content] of Object.entries(files)) {
      const title = `${existsSync(path) ? "Edit" : "Write"} ${path}`;
      await send({ sessionUpdate: "tool_call", toolCallId: randomUUID(), title, kind: "edit", status: "completed" });
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, content);
    }
    await send({ sessionUpdate: "agent_message_chunk", content: { type: "text", text: report } });
    return { stopReason: "end_turn" };
  })
  .connect(ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin) as ReadableStream<Uint8Array>));
