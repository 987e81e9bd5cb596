import { onTestFinished } from "vitest";
import { defaultRepoConfig } from "../../src/config/adopt.js";
import { loadTemplate } from "../../src/config/loops/files.js";
import { shippedLoops } from "../../src/config/loops/shipped.js";
import { loadConfig } from "../../src/config/operator.js";
import { parseRepoConfig, REPO_CONFIG_FILE } from "../../src/config/repo.js";
import { Engine } from "../../src/engine/engine.js";
import { createSlots } from "../../src/engine/slots.js";
import { standAlone } from "../../src/store/backing.js";
import { itemPaths } from "../../src/workspace/layout.js";
import { createSandbox } from "../../src/workspace/sandbox.js";
import { createWorkspaces } from "../../src/workspace/workspace.js";
import { scratch, until, write } from "../support/scratch.js";

export const REPO = "github:acme/shop";
export const TICKET = { title: "Greet", body: "", author: "alice", url: null, open: true, isPull: false };

export function rulesOf(box) {
  const { routing, agents } = loadConfig(box.env).config;
  const { keywords } = routing.control;
  return { loops: shippedLoops(), graphEnabled: true, authorizedUsers: ["alice"], keywords, agents, destinations: [] };
}

/** A database that each call of its `open` joins, as the machine whose home is given. */
export const sqlite = async () => ({ open: standAlone });

export async function postgresIn(server) {
  const { joinCluster } = await import("../../src/store/postgres/cluster.js");
  const url = await server.database();
  return { url, open: (options) => joinCluster("URL", { ...options, env: { ...options.env, URL: url } }) };
}

/** GitHub as a script, with a real repository behind it. `before` runs ahead of each write, and may throw or wait. */
function scriptedTracker(box) {
  const url = box.repo({ "README.md": "# Shop\n", [REPO_CONFIG_FILE]: "commands: {}\n" });
  const comments = [];
  const script = { comments, url, before: async (_call, _body?) => {} };
  const pull = (branch) => {
    const head = box.git(url, "rev-parse", branch);
    const number = 1000 + Number(/\d+/.exec(branch)[0]);
    return { number, url, state: "open", draft: false, mergedBy: null, head, branch, base: "main", fork: null };
  };
  const tracker = {
    ticket: async () => TICKET,
    defaultBranch: async () => "main",
    remote: async () => ({ url }),
    comments: async () => [],
    postedByUs: async (thread) => comments.filter((comment) => comment.thread === thread),
    async post(thread, body) {
      await script.before("post", body);
      const at = new Date().toISOString();
      comments.push({ id: String(comments.length + 1), thread, author: "bot", body, at, editedAt: null });
      return comments.at(-1);
    },
    edit: async () => true,
    acknowledge: async () => {},
    setLabel: () => script.before("label"),
    forge: {
      comments: {},
      asTicket: async () => TICKET,
      openPull: async ({ branch }) => pull(branch),
      finishPull: async () => {},
      stopAutoMerge: async () => false,
      pull: async (number) => pull(`the-loop/issue-${number - 1000}`),
      fileUrl: (commit, path) => `${commit}/${path}`,
    },
  };
  return Object.assign(script, { tracker });
}

/** Real engines on one database, with real git. Each turn waits until the test ends it. */
export async function rig(database) {
  const first = scratch();
  const github = scriptedTracker(first);
  const turns = [];
  let said = 0;

  async function machine({ box = first, daemon = true, slots = 4, limits = {} } = {}) {
    const { home, env } = box;
    const released = [];
    const agents = {
      turn: (request, signal) =>
        new Promise((resolve) => {
          const { checkout } = itemPaths(home, request.item);
          const end = (outcome, usd = null) =>
            resolve({ conversation: home, usage: { inputTokens: 1, outputTokens: 1, usd }, ...outcome });
          signal.addEventListener("abort", () => end({ fault: { kind: "error", message: "stopped" } }));
          const finish = (
            files = { "hello.txt": `hello ${turns.length}\n` },
            { report = "Done.", usd = null } = {},
          ) => {
            write(checkout, files);
            end({ report }, usd);
          };
          turns.push({ ...request, home, checkout, signal, finish });
        }),
      release: async (item) => void released.push(item),
      transcript: async (_, after) => ({ entries: [], next: after }),
    };
    const sandbox = createSandbox({ ...loadConfig(env).config.sandbox, kind: "none" }, { home, env, secretEnv: [] });
    const workspace = createWorkspaces({ home, env, sandbox, testMinutes: 1 });
    const log = () => {};
    const backing = await database.open({ home, env, daemon, log, workspace, agents, slots, pollMs: 1000 });
    const engine = new Engine({
      ...backing.ports,
      rules: rulesOf(box),
      source: () => ({ tracker: github.tracker, codeHost: github.tracker, feed: null }),
      slots: createSlots(slots),
      notifiers: {},
      repoConfig: { file: REPO_CONFIG_FILE, parse: parseRepoConfig, suggest: defaultRepoConfig },
      template: loadTemplate,
      protectedPaths: [],
      limits: { turnsPerItem: null, usdPerItem: null, usdPerDay: null, ...limits },
      openedLimits: { perHour: 10, usdPerDay: 5 },
      secrets: [],
      log,
    });
    const { dispatcher } = await backing.serve(engine);
    let closing;
    const close = () => (closing ??= dispatcher.close().then(backing.close));
    onTestFinished(close);
    const { store } = backing.ports;

    function comment(number, body) {
      const at = new Date().toISOString();
      const comment = { id: String(10_000 + ++said), thread: number, author: "alice", body, at, editedAt: null };
      const happening = { type: "comment", comment, ticket: TICKET };
      return { ref: `${REPO}#${number}`, source: `comment ${said}`, happening };
    }

    return {
      ...{ box, home, engine, store, dispatcher, released, comment, close, db: backing.db },
      say: (number, body) => engine.receive([comment(number, body)]),
      events: async (number, type) =>
        (await store.events({ ref: `${REPO}#${number}`, after: 0, limit: 1000 })).filter((it) => it.type === type),
      /** The item, once it has this status and nothing left to do. */
      rests: (number, status) =>
        until(async () => {
          const found = await store.item(`${REPO}#${number}`);
          return found.item.status === status && !found.busy && found;
        }),
    };
  }

  return {
    github,
    turns,
    machine,
    /** The item's `nth` turn, once it has begun. */
    turn: (number, nth = 1) => until(() => turns.filter(({ item }) => item === `${REPO}#${number}`)[nth - 1]),
  };
}
