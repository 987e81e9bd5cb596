import { once } from "node:events";
import { createServer } from "node:net";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { connect } from "../../src/server/connect.js";
import { listen } from "../../src/server/listen.js";
import { announcedHolder, findHolder } from "../../src/server/lock.js";
import { fetchOnce } from "../../src/server/via-holder.js";
import { theLoop } from "../support/daemon.js";
import { scratch, until, write } from "../support/scratch.js";
import { scriptedAgent } from "../support/scripted-agent.js";

function setUp(rules?) {
  const box = scratch();
  const agent = scriptedAgent(box, rules);
  const loop = theLoop(box, { agents: { default: "mine", define: { mine: { command: agent.command } } } });
  async function join() {
    const connection = await connect({ env: box.env });
    onTestFinished(connection.close);
    return connection;
  }
  return { box, agent, loop, join, dir: box.repo() };
}

test("commands that race for a free store each file their ticket once", async () => {
  const { box, loop, dir, join } = setUp();
  const titles = ["Same", "Same", "Same"];
  const filed = await Promise.all(titles.map((title) => loop.json(["new", title], { cwd: dir })));
  expect(new Set(filed.map(({ ref }) => ref)).size).toBe(3);
  expect(findHolder(box.home)).toBeNull();
  const { items } = await (await join()).operations.list();
  expect(items.map(({ title }) => title).sort()).toEqual(titles);
});

test("a guest takes over its item and its events when the holder leaves in the middle of a turn", async () => {
  const { agent, dir, join } = setUp([{ hold: "go", write: { "hi.txt": "hello" } }]);
  const holder = await join();
  const guest = await join();
  expect([guest.link(), guest.isDaemon()]).toEqual([holder.link(), false]);

  const { ref: workItem } = await guest.operations.create({ dir, title: "Greet" });
  const seen = [];
  const following = (async () => {
    for await (const { id } of guest.operations.follow({ workItem, after: 0 })) seen.push(id);
  })();
  await guest.operations.comment({ workItem, body: "the-loop do" });
  await until(() => agent.turns().length === 1);
  await holder.close();
  agent.letGo("go");

  await until(async () => {
    const { settled, currentNode } = await guest.operations.show({ workItem });
    return settled && currentNode === "review";
  });
  const ids = (await guest.operations.events({ workItem })).map(({ id }) => id);
  await until(() => seen.length >= ids.length);
  expect(seen.slice(0, ids.length)).toEqual(ids);
  await guest.close();
  await following;
});

test("a write that a leaving holder hangs up on is sent again, with no doubt about it", async () => {
  const { box, dir, join } = setUp();
  const { ref: workItem } = await (await join()).operations.create({ dir, title: "Greet" });
  const holder = announcedHolder(box.home);
  let heard = "";
  const leaving = createServer((socket) =>
    socket.once("data", (data) => {
      heard += data;
      write(box.home, { "holder.json": JSON.stringify(holder) });
      socket.destroy();
    }),
  );
  await once(leaving.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void leaving.close());
  write(box.home, { "holder.json": JSON.stringify({ ...holder, url: `http://127.0.0.1:${leaving.address().port}` }) });

  expect(await (await join()).operations.complete({ workItem })).toMatchObject({ result: "not-started" });
  expect(heard).toMatch(/^POST /);
});

/** Stands between guests and the daemon, and loses the next write, or only its answer, whenever it is told to. */
async function unreliable(box, loop) {
  const link = { lose: null };
  const { url, close } = await listen("test", { host: "127.0.0.1", port: 0 }, async (request, response) => {
    const { method, headers } = request;
    const lose = method === "POST" && link.lose;
    if (lose) link.lose = null;
    const body = await text(request);
    if (lose === "request") return response.destroy();
    const reply = await fetchOnce(loop.url() + request.url, { method, headers, body });
    if (lose === "daemon") await Promise.all([loop.kill(), close(0)]);
    if (lose) return response.destroy();
    response.writeHead(reply.status).end(await reply.text());
  });
  onTestFinished(() => close(0));
  write(box.home, { "holder.json": JSON.stringify({ ...announcedHolder(box.home), url }) });
  return link;
}

test("a write whose fate is unknown lands once", async () => {
  const { box, loop, dir, join } = setUp();
  await loop.start();
  const link = await unreliable(box, loop);
  const guest = await join();
  const { operations } = guest;
  expect(guest.isDaemon()).toBe(true);

  const refs = [];
  for (const lose of [null, "request", "answer"]) {
    link.lose = lose;
    refs.push((await operations.create({ dir, title: "The same title" })).ref);
  }
  expect((await operations.list()).items.map(({ ref }) => ref).sort()).toEqual(refs);

  const [workItem] = refs;
  link.lose = "answer";
  expect(await operations.skip({ workItem, nodes: ["design"], reason: "Small" })).toMatchObject({
    declared: ["design"],
  });
  expect((await operations.events({ workItem })).filter(({ type }) => type === "graph.skips_declared")).toHaveLength(1);

  const ids = [];
  for (const lose of [null, "request", "answer", "daemon"]) {
    link.lose = lose;
    ids.push((await operations.comment({ workItem, body: " The same words\r\n" })).id);
  }
  const { comments } = await operations.show({ workItem });
  expect(comments.filter(({ own }) => !own).map(({ id }) => id)).toEqual(ids);
  expect(guest.isDaemon()).toBe(false);
});
