import { expect, onTestFinished, test, vi } from "vitest";
import { openedSource } from "../../src/engine/ports/store.js";
import { itemView } from "../../src/engine/present.js";
import { step } from "../../src/process/step.js";
import { createSessions } from "../../src/store/sessions.js";
import { rulesOf } from "../engine/rig.js";
import { scratch } from "../support/scratch.js";

export const A = "github:acme/shop#1";
export const B = "github:acme/shop#2";

export const input = (ref, thread, source = null) => ({ ref, source, happening: { type: "duplicate", thread } });
const post = (key) => ({ key, effect: { type: "post", thread: 1, body: `Comment ${key}` } });
const done = (...deliveries) => ({ outcome: "done", deliveries });

/** A step that changes nothing but what it is given. */
export const deciding =
  (parts = {}) =>
  (state, { at }) => {
    const nothing = { events: [], effects: [], cancelled: [], messages: [], watches: null };
    return { state, item: itemView(state, at), ...nothing, ...parts };
  };

export async function openIn(database, box = scratch()) {
  const backing = await database.open({ ...box, daemon: false, log: () => {}, agents: {} });
  let closing;
  const close = () => (closing ??= backing.close());
  onTestFinished(close);
  return { store: backing.ports.store, db: backing.db, close, box };
}

/** What the store promises on either database. `restore` loads that database's dump of format 1. */
export function storeSuite(database, restore) {
  const open = async () => openIn(await database());

  async function queue(store, parts) {
    await store.receive([input(A, 0)]);
    await store.advance(A, deciding(parts));
  }

  test("a step is recorded whole or not at all", async () => {
    const { store } = await open();
    await store.receive([input(A, 1)]);
    const parts = { events: [{ type: "said" }], messages: [{ to: B, happening: { type: "advance" } }] };
    // The second effect has the key of the first, which fails after the events are written.
    await expect(store.advance(A, deciding({ ...parts, effects: [post(1), post(1)] }))).rejects.toThrow();
    expect([await store.lastEventId(), await store.history(A), await store.claim(A, "output")]).toEqual([0, [], null]);

    await store.advance(A, deciding({ ...parts, effects: [post(1)] }));
    expect(await store.events({ after: 0, limit: 10 })).toMatchObject([{ ref: A, type: "said" }]);
    expect(await store.claim(A, "output")).toMatchObject(post(1));
    expect(await store.unfinished()).toEqual([A, B]);
  });

  test("a cursor moves only together with what was read", async () => {
    const { store } = await open();
    await expect(store.receive([input(A, 1, "one"), input("no ref", 2)], { shop: { at: 2 } })).rejects.toThrow();
    expect([await store.cursor("shop"), await store.hasReceived("one")]).toEqual([null, false]);
    await store.receive([input(A, 1, "one")], { shop: { at: 1 } });
    expect([await store.cursor("shop"), await store.hasReceived("one")]).toEqual([{ at: 1 }, true]);
  });

  test.each([
    ["a plain", "comment 7"],
    [
      "a long and odd",
      `check \0 ${Array.from({ length: 2000 }, (_, n) => String.fromCharCode(0x4e00 + n * 7)).join("")}`,
    ],
  ])("an input with %s source is stored once", async (_, source) => {
    const { store } = await open();
    const ids = await Promise.all([1, 2, 3].map(() => store.receive([input(A, 1, source)])));
    expect(ids.flat().filter(Boolean)).toHaveLength(1);
    expect(await store.hasReceived(source)).toBe(true);
  });

  test("steps taken at once handle each input once, in order, each on the state of the last", async () => {
    const { store } = await open();
    const threads = Array.from({ length: 8 }, (_, n) => n);
    await store.receive(threads.map((thread) => input(A, thread)));
    const count = (state, next) =>
      deciding()({ ...state, effects: { ...state.effects, lastKey: state.effects.lastKey + 1 } }, next);
    await Promise.all([...threads, "one too many"].map(() => store.advance(A, count)));
    expect((await store.history(A)).map(({ thread }) => thread)).toEqual(threads);
    expect((await store.state(A)).effects.lastKey).toBe(8);
  });

  test("each lane gives its effects in order, and waits for no other", async () => {
    const { store } = await open();
    await queue(store, { effects: [post(1), { key: 2, effect: { type: "sync" } }, post(3)] });
    const first = await store.claim(A, "output");
    expect([first.key, (await store.claim(A, "work")).key, await store.claim(A, "notify")]).toEqual([1, 2, null]);
    await store.finish(first, done());
    expect((await store.claim(A, "output")).key).toBe(3);
  });

  test("a cancelled effect is never claimed", async () => {
    const { store } = await open();
    await queue(store, { effects: [post(1), post(2)] });
    await queue(store, { cancelled: [1] });
    expect((await store.claim(A, "output")).key).toBe(2);
  });

  test("a wait that began before the clock was set back holds nothing up", async () => {
    const { store } = await open();
    const soon = new Date(Date.now() + 600_000);
    await queue(store, { effects: [post(1), { key: 2, effect: { type: "turn", notBefore: soon.toISOString() } }] });
    const retry = { outcome: "retry", error: "Down.", at: soon, isUnknown: false, deliveries: [] };
    await store.finish(await store.claim(A, "output"), retry);
    const claims = async () => [await store.claim(A, "output"), await store.claim(A, "work")];
    expect(await claims()).toEqual([soon, soon]);
    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() - 86_400_000 });
    onTestFinished(() => void vi.useRealTimers());
    expect(await claims()).toMatchObject([{ key: 1 }, { key: 2 }]);
  });

  test("an effect that is to be retried holds its lane until its time", async () => {
    const { store } = await open();
    await queue(store, { effects: [post(1), post(2)] });
    const retry = (at) => ({ outcome: "retry", error: "Down.", at, isUnknown: true, deliveries: [] });
    await store.finish(await store.claim(A, "output"), retry(new Date(0)));
    const again = await store.claim(A, "output");
    expect(again).toMatchObject({ key: 1, attempt: 2, unknownFailures: 1 });
    const later = new Date(Date.now() + 3_600_000);
    await store.finish(again, retry(later));
    expect(await store.claim(A, "output")).toEqual(later);
    expect((await store.item(A)).busy).toBe(false);
    expect((await store.totals()).failing).toMatchObject([{ ref: A, error: "Down.", retryAt: later.toISOString() }]);
  });

  test.each(["done", "failed"])("only the latest claim can finish an effect as %s, and only once", async (outcome) => {
    const { store } = await open();
    await queue(store, { effects: [post(1)] });
    const [stale, latest] = [await store.claim(A, "output"), await store.claim(A, "output")];
    for (const job of [stale, latest, latest, stale])
      await store.finish(job, { outcome, error: "No.", deliveries: [input(A, job.attempt)] });
    while (await store.advance(A, deciding()));
    expect((await store.history(A)).map(({ thread }) => thread)).toEqual([0, 2]);
  });

  test("people's text comes back as it was written, and is searched as text", async () => {
    const { store } = await open();
    const text = "100% sure\0 \ud83d '); drop table items; --";
    const said = { id: "1", author: "alice", body: text, own: false, at: "2026-01-01T00:00:00.000Z" };
    await store.receive([{ ...input(A, 1), said }, input(B, 1)]);
    const ticket = { title: text, body: "", url: null };
    await store.advance(A, (state, next) => deciding({ events: [{ type: "said", text }] })({ ...state, ticket }, next));
    expect(await store.thread(A)).toEqual([said]);
    expect(await store.events({ ref: A, after: 0, limit: 1 })).toMatchObject([{ text }]);
    expect(await store.items({ search: "%", offset: 0, limit: 5 })).toMatchObject({
      total: 1,
      items: [{ title: text }],
    });
    expect(await store.items({ offset: 0, limit: 1 })).toMatchObject({ total: 2, next: 1 });
  });

  test("lists, counts and events hold only the repositories that are asked for", async () => {
    const { store } = await open();
    const post = "github:acme/blog#12";
    const asks = { kind: "question", summary: "Why?", since: "2026-01-01T00:00:00.000Z" };
    for (const ref of [A, B, post]) {
      await store.receive([input(ref, 1)]);
      await store.advance(ref, (state, next) =>
        deciding({ events: [{ type: "said" }], item: { ...itemView(state, next.at), asks } })(state, next),
      );
    }
    const list = (query) => store.items({ offset: 0, limit: 5, ...query });
    expect(await list({ within: [] })).toMatchObject({ total: 0, counts: { unarmed: 0, needsMe: 0 } });
    expect(await list({ search: "issue-12 BLOG" })).toMatchObject({ items: [{ ref: post }], counts: { needsMe: 1 } });
    expect(
      await list({ within: ["github:acme/shop"], needsMe: true, needsCaller: ({ ref }) => ref !== A }),
    ).toMatchObject({ total: 1, items: [{ ref: B }], counts: { unarmed: 2, needsMe: 1 } });
    const query = { within: ["github:acme/blog"], types: ["said"], after: 0, limit: 5 };
    expect(await store.events(query)).toMatchObject([{ ref: post }]);
  });

  test("a notification that was given up can be sent again or dismissed, and no other effect sent again", async () => {
    const { store } = await open();
    await queue(store, { effects: [post(1), { key: 2, effect: { type: "notify" } }] });
    for (const lane of ["output", "notify"])
      await store.finish(await store.claim(A, lane), { outcome: "failed", error: "No.", deliveries: [] });
    expect([await store.retryNotification(A, 1), await store.retryNotification(A, 2)]).toEqual([false, true]);
    expect([await store.dismissEffect(A, 1), await store.dismissEffect(A, 2)]).toEqual([true, false]);
    expect((await store.totals()).failing).toEqual([]);
    expect(await store.claim(A, "notify")).toMatchObject({ key: 2 });
  });

  test("a session holds for every process that opens the store, until it expires or is ended", async () => {
    const shared = await database();
    const first = await openIn(shared);
    const account = { forge: "gitea", login: "alice" };
    const lasting = await createSessions(first.db).begin(account, 3600);
    const expired = await createSessions(first.db).begin(account, 0);
    await first.close();
    const sessions = createSessions((await openIn(shared, first.box)).db);
    expect([await sessions.accountOf(lasting), await sessions.accountOf(expired)]).toEqual([account, null]);
    await sessions.end(lasting);
    expect(await sessions.accountOf(lasting)).toBeNull();
  });

  test("a store from a newer release is refused", async () => {
    const shared = await database();
    const { db, close, box } = await openIn(shared);
    await db.insertInto("migrations").values({ version: 1000 }).execute();
    await close();
    await expect(openIn(shared, box)).rejects.toThrow(/written by a newer release of the-loop.*Upgrade/);
  });

  test("what one loop's `opened` trigger has armed and spent is counted apart from all else", async () => {
    const { store } = await open();
    const turned = (ref, usd) => ({
      ...{ ref, source: null },
      happening: { type: "result", key: 0, result: { type: "turned", usage: { usd } } },
    });
    const armings = [input(A, 0, openedSource("a_b", A)), input(B, 0, openedSource("a-b", B))];
    await store.receive([...armings, turned(A, 1), turned(A, 0.5), turned(B, 4)]);
    const since = async (at) => [await store.openedSince("a_b", at), await store.openedUsdSince("a_b", at)];
    expect([await since("2000"), await since("3000")]).toEqual([
      [1, 1.5],
      [0, 0],
    ]);
  });

  test("a store of format 1 opens, and its item goes on", async () => {
    const [shared, box] = [await database(), scratch()];
    await restore(shared, box);
    const { store } = await openIn(shared, box);
    expect((await store.item(A)).item).toMatchObject({
      status: "waiting",
      currentNode: "review",
      usage: { usd: 0.25 },
    });
    expect(await store.usdSince("")).toBe(0.25);
    expect(await store.ownerOf("github:acme/shop", 1001)).toBe(A);

    const after = await store.lastEventId();
    await store.advance(A, (state, next) => {
      const taken = step(rulesOf(box), state, next);
      return { ...taken, item: itemView(taken.state, next.at), watches: null };
    });
    const types = (await store.events({ after, limit: 100 })).map(({ type }) => type);
    expect(types).not.toEqual([]);
    expect(types).not.toContain("step.failed");
    expect((await store.item(A)).item.status).toBe("stopped");
  });
}
