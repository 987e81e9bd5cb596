import { setTimeout as sleep } from "node:timers/promises";
import { client, type PermissionOptionKind } from "@agentclientprotocol/sdk";
import { SERVICE_FAILED } from "../workspace/sandbox/services.js";
import type { Sandbox, SandboxSpec } from "../workspace/sandbox.js";
import { Fault } from "./faults.js";
import { redactor } from "./redactor.js";
import { notification, type Update } from "./updates.js";
import { wire } from "./wire.js";
import { words } from "./words.js";

/** Limits for one turn and the pause after it. */
const strayLines = 2000;
const calls = 50_000;
const outputBytes = 512 * 2 ** 20;

const tailCharacters = 1500;
const graceMs = 1000;

export interface Observer {
  /** Any sign of life. */
  active(): void;
  update(conversation: string, update: Update): void;
  allows(title: string): Promise<boolean>;
}

const nobody: Observer = { active() {}, update() {}, allows: async () => false };

export const waitBriefly = (promise: Promise<unknown>) =>
  Promise.race([promise, sleep(graceMs, undefined, { ref: false })]);

/** A running agent and the ACP connection to it. Whatever goes wrong with either rejects its open requests with a Fault. */
export function startAgent(sandbox: Sandbox, spec: SandboxSpec, secrets: string[]) {
  const child = sandbox.spawn(spec);
  let observer = nobody;
  let seen = { strays: 0, calls: 0, bytes: 0 };

  const hidden = redactor(secrets);
  let tail = "";
  const keep = (text: string) => {
    tail = (tail + hidden.push(text)).slice(-tailCharacters);
  };
  child.stderr.setEncoding("utf8").on("data", keep);
  const stderrClosed = new Promise((resolve) => child.stderr.once("close", resolve));

  const exitFault = async () => {
    const code = await child.exited;
    await waitBriefly(stderrClosed);
    const isService = code === SERVICE_FAILED && spec.services?.length;
    return isService ? new Fault("setup", tail.trim()) : new Fault("error", words.exited(code, tail));
  };

  const connection = client({ name: "the-loop" })
    .onRequest("session/request_permission", async ({ params }) => {
      const allowed = await observer.allows(params.toolCall.title ?? words.untitledTool);
      // "Always" comes last, since an agent may save it in the checkout or in the operator's own settings.
      const kinds: PermissionOptionKind[] = allowed ? ["allow_once", "allow_always"] : ["reject_once", "reject_always"];
      const [option] = kinds.flatMap((kind) => params.options.filter((offered) => offered.kind === kind));
      return { outcome: option ? { outcome: "selected", optionId: option.optionId } : { outcome: "cancelled" } };
    })
    .connect(
      wire(child.stdin, child.stdout, {
        message(message, bytes) {
          seen.bytes += bytes;
          if ("id" in message) seen.calls++;
          if (seen.bytes > outputBytes || seen.calls > calls) throw new Fault("error", words.endless);
          observer.active();
          if ("id" in message) return false;
          const { data } = notification.safeParse(message.params);
          if (data && message.method === "session/update") observer.update(data.sessionId, data.update);
          return true;
        },
        stray(line) {
          keep(`${line}\n`);
          if (++seen.strays > strayLines) throw new Fault("error", words.garbage(tail));
        },
        async ended() {
          await waitBriefly(child.exited);
          await child.kill();
          throw await exitFault();
        },
      }),
    );
  // A child that it left behind may hold its output open.
  void child.exited.then(() => waitBriefly(connection.closed)).then(async () => connection.close(await exitFault()));
  void connection.closed.then(() => child.kill());

  return {
    agent: connection.agent,
    isAlive: () => !connection.signal.aborted,
    output: () => tail,
    overCap: child.overCap,
    takeRefused: () => child.network?.takeRefused() ?? [],
    /** With no observer, no turn is under way. */
    observe(next = nobody) {
      observer = next;
      child.network?.setRelayOpen(next !== nobody);
      seen = { strays: 0, calls: 0, bytes: 0 };
    },
    /** Ends its whole process tree, after a moment in which it can save its conversation. */
    async end() {
      child.stdin.end();
      await waitBriefly(child.exited);
      await child.kill();
    },
  };
}

export type AgentProcess = ReturnType<typeof startAgent>;
