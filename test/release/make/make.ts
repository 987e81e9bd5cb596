import { execFileSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { serialize } from "node:v8";
import { test } from "vitest";
import { itemPaths } from "../../../src/workspace/layout.js";
import { startPostgres } from "../../support/postgres.js";
import { built, until, write } from "../../support/scratch.js";
import { declaredSurface } from "../declared-surface.js";
import { deployment, namesOf } from "../deployment.js";
import { finishAll } from "../finish.js";
import { FIXTURE, fixtureJson, replaceInFiles, unpack } from "../fixture.js";
import { observedSurface } from "../observed-surface.js";
import { surfaceFile } from "../surface.js";
import { freezer } from "./freezer.js";
import { alone, local, onTheForge, relayed } from "./stories.js";

const YEARS_BACK = 2;
const BACK_MS = YEARS_BACK * 366 * 86_400_000;
const EARLIER_CLOCK = `const Real = Date;
globalThis.Date = class extends Real {
  constructor(...given) { super(...(given.length ? given : [Real.now() - ${BACK_MS}])); }
  static now() { return Real.now() - ${BACK_MS}; }
};`;
const saveJson = (name, value) => writeFileSync(join(FIXTURE, name), `${JSON.stringify(value, null, 2)}\n`);

/** What a story can do with its item. */
function itemOf(site, frozen, entry) {
  const { loop, repo, box } = site;
  const { ref } = entry;
  const { file, thread } = namesOf(ref);
  const show = () => loop.client.show({ workItem: ref });
  const lastEvent = async () => (await loop.client.events({ workItem: ref }).catch(() => [])).at(-1)?.id;
  const ours = async (text) => (await repo.comments(thread)).find(({ body }) => body.includes(text));
  site.worksWell(ref);
  site.instruct();

  const it = {
    ...{ ref, file, thread, show, client: loop.client, branch: `the-loop/issue-${thread}` },
    say: (body) => site.say(ref, body),
    pull: async () => (await show()).pullRequest.number,
    hasWritten: () => existsSync(join(itemPaths(box.home, ref).checkout, file)),
    hasQueued: (type) => frozen.hasQueued(ref, type),
    restsAt: (node) => loop.reaches(ref, (item) => item.settled && item.currentNode === node, 300_000),
    reachesReview: () => it.answers("the-loop do", "review"),
    doubleOurComment: async () => repo.bot.comment(thread, (await ours("Ready for your review")).body),
    agent(node, rule) {
      site.atNode(ref, node, rule);
      site.instruct();
    },
    byHand() {
      entry.checkout = ref.slice("local:".length, ref.indexOf("#"));
      return join(box.root, entry.checkout);
    },
    async answers(body, node) {
      const before = await lastEvent();
      await it.say(body);
      await until(async () => (await lastEvent()) !== before);
      await it.restsAt(node);
    },
    async stopsAt(stop, act) {
      await frozen.stopAt(ref, stop);
      await act();
      await it.hasQueued(stop.effect ?? stop.input);
      if (stop.stage) await until(() => frozen.column(STAGE, ref)[0] === stop.stage, 300_000);
    },
    async untick(...nodes) {
      const { id, body } = await ours("<!-- the-loop:phase-selection -->");
      await repo.alice.editComment(
        id,
        nodes.reduce((text, node) => text.replace(`[x] \`${node}\``, `[ ] \`${node}\``), body),
      );
    },
  };
  return it;
}

const STAGE = "select state ->> '$.stage' from items where ref = ?";

/** Tells every story, and then kills the daemon. */
async function tellStories(site, frozen) {
  const { loop, repo, box, config } = site;
  const [items, afterwards] = [{}, []];
  async function item(name, ref?) {
    items[name] = { ref: ref ?? `${repo.ref}#${await repo.mallory.openIssue("Greet the customer", "Say hello.")}` };
    return itemOf(site, frozen, items[name]);
  }
  async function tell(stories, atOnce, settings = {}) {
    loop.configure({ ...config, ...settings });
    await loop.restart();
    const queue = Object.entries(stories) as [string, (it, site) => unknown][];
    const teller = async () => {
      for (let next = queue.shift(); next; next = queue.shift()) {
        await next[1](await item(next[0]), { ...site, item, afterwards });
        process.stderr.write(`${next[0]}\n`);
      }
    };
    await Promise.all(Array.from({ length: atOnce }, teller));
  }

  await tell(relayed, 3, { routing: { ...config.routing, graph: { enabled: false } } });
  await tell(alone, 1, { agents: { ...config.agents, maxConcurrent: 1 }, limits: { usdPerItem: 1 } });
  await tell(onTheForge, 8, { agents: { ...config.agents, maxConcurrent: 8 } });
  for (const [at, [name, [files, story]]] of Object.entries(local).entries()) {
    const { ref } = await loop.client.create({ dir: box.repo(files, `local-${at}`), title: "Greet the customer" });
    await story(await item(name, ref));
  }

  for (const entry of Object.values(items) as { ref: string }[]) {
    const { ref } = entry;
    const [stage, hold] = frozen.column(
      "select state ->> '$.stage', state ->> '$.hold.kind' from items where ref = ?",
      ref,
    );
    const { inputs, effects } = frozen.queuedOf(ref);
    Object.assign(entry, { stage, hold, inputs: inputs.join(" "), effects: effects.join(" ") });
  }
  const shown = {};
  for (const { ref } of Object.values(items) as { ref: string }[])
    shown[ref] = await loop.client.show({ workItem: ref });
  await loop.kill();
  for (const act of afterwards) await act();
  return { items, shown, lastEventId: frozen.column("select max(id) from journal")[0] };
}

/** The release's `move-store` fills PostgreSQL. Its jobs are dated by the server's clock, so they are set back here. */
async function postgresDump({ loop, config }) {
  const url = await (await startPostgres()).database();
  loop.configure({ ...config, database: { urlEnv: "LOOP_DB" } });
  await loop.json(["move-store"], { env: { LOOP_DB: url } });
  return execFileSync("pg_dump", ["--inserts", "--no-owner", url], { encoding: "utf8", maxBuffer: 2 ** 28 })
    .replace(/^\\(un)?restrict .*\n/gm, "")
    .replace(/'(\d{4})(-\d\d-\d\d \d\d:\d\d:\d\d\.\d+)/g, (_, year, rest) => `'${year - YEARS_BACK}${rest}`);
}

function pack({ box, forge }) {
  const { root, home } = box;
  const [repo] = forge.world.repos;
  cpSync(repo.dir, join(root, "forge.git"), { recursive: true });
  writeFileSync(
    join(root, "forge.v8"),
    serialize({ repo: Object.assign(repo, { dir: "" }), lastId: forge.world.nextId() }),
  );

  const inside = (folder) => readdirSync(folder).map((name) => join(folder, name));
  for (const dir of [join(root, "forge.git"), ...inside(join(home, "mirrors"))])
    box.git(dir, "repack", "-adkq", "--no-write-bitmap-index");
  const isWanted = (path) => ["items", "mirrors", "machine"].includes(basename(path));
  for (const path of inside(home)) if (!isWanted(path)) rmSync(path, { recursive: true });
  replaceInFiles(root, { [root]: "{{root}}", [forge.site]: "{{forge}}" });

  const kept = readdirSync(root).filter((name) => !/^(home|agent-.*|foreign|stops)$/.test(name));
  // An item's bin/ names this machine's Node, and is written anew for each turn.
  const left = ["bin", "*.sample", "turns.jsonl", "logs"].map((name) => `--exclude=${name}`);
  const anonymous = ["--owner=0", "--group=0", "--numeric-owner", "--sort=name", "--mtime=2020-01-01"];
  execFileSync("tar", ["-cf", join(FIXTURE, "files.tar.gz"), "-I", "gzip -9n", ...anonymous, ...left, ...kept], {
    cwd: root,
  });
}

test("make the stored home", async () => {
  const site = await deployment({
    env: { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(EARLIER_CLOCK)}` },
  });
  const { box, forge, loop } = site;
  forge.advance(-BACK_MS / 1000);
  write(box.home, { machine: "released\n" });
  await loop.start();
  await loop.stop();
  const frozen = freezer(site);
  const { shown, ...stored } = await tellStories(site, frozen);
  write(box.root, { "sqlite.sql": frozen.thaw(), "shown.json": JSON.stringify(shown) });
  write(box.root, { "postgres.sql": await postgresDump(site) });
  pack(site);
  saveJson("items.json", stored);
});

test("note how the release itself finishes each item", async () => {
  saveJson("outcomes.json", await finishAll(await unpack(), fixtureJson("items.json")));
});

test("list the release's surface", async () => {
  const lists = { declared: await declaredSurface(built("..")), observed: await observedSurface() };
  for (const [name, lines] of Object.entries(lists)) writeFileSync(surfaceFile(name), `${lines.join("\n")}\n`);
});
