import { randomUUID } from "node:crypto";
import type { Engine } from "../../engine/engine.js";
import { Intake } from "../../engine/intake/intake.js";
import type { Hint } from "../../engine/ports/ports.js";
import { createSlots } from "../../engine/slots.js";
import type { Health } from "../../engine/views.js";
import { messageOf, Outage } from "../../errors.js";
import { type Database, LOCKS } from "../schema.js";
import { SILENCE_MS } from "./jobs.js";
import { announce, type Message, type Session } from "./session.js";
import { singleFlight } from "./single-flight.js";
import { words } from "./words.js";

/** A notification's payload is limited to 8 KB, so a long list becomes `checks`, which means every pull request. */
const brief = (hint: Hint): Hint => (hint.pulls.length > 100 ? { pulls: [], checks: true } : hint);

/** The intake of several machines: the one that holds a repository's advisory lock reads it, and the rest ask that one. */
export function sharePolling(engine: Engine, db: Database, session: Session, intervalMs: number) {
  const { log } = engine.ports;
  const wanted = new Set<string>();
  const led = new Map<string, Intake>();
  const published = new Map<string, string>();
  const nudges = new Map<string, Hint>();
  const newTicketSlot = createSlots(1);
  const underWay = new Set<Promise<unknown>>();
  /** Goes up when the connection is lost, and with it every lock that it held. */
  let connectionNumber = 0;

  const track = (work: Promise<unknown>) => underWay.add(work) && work.finally(() => underWay.delete(work));

  async function lock(repos: string[]): Promise<string[]> {
    const text = "select repo from unnest($2::text[]) as repo where pg_try_advisory_lock($1, hashtext(lower(repo)))";
    return (await session.query<{ repo: string }>(text, [LOCKS.poll, repos])).map(({ repo }) => repo);
  }

  const unlock = (repo: string) =>
    session.query("select pg_advisory_unlock($1, hashtext(lower($2)))", [LOCKS.poll, repo]);

  /** What it read before its lock was lost is stale, and is not stored. */
  function intakeOf(repo: string): Intake {
    const lockedOn = connectionNumber;
    const receive: Engine["receive"] = async (...read) => {
      await session.query("select 1");
      if (connectionNumber !== lockedOn) throw new Outage(words.pollLost(repo));
      return engine.receive(...read);
    };
    return new Intake({ ports: engine.ports, receive }, intervalMs, newTicketSlot);
  }

  const publish = singleFlight("publishing the polls", log, async () => {
    for (const [repo, intake] of led) {
      const health = intake.health(repo);
      const body = JSON.stringify(health);
      if (published.get(repo) === body || !(health.polledAt || health.error)) continue;
      await db
        .insertInto("polls")
        .values({ repo, body })
        .onConflict((conflict) => conflict.column("repo").doUpdateSet({ body }))
        .execute();
      published.set(repo, body);
    }
  });

  const lead = singleFlight("taking over the polls", log, async () => {
    const unclaimed = [...wanted].filter((repo) => !led.has(repo));
    for (const repo of unclaimed.length > 0 ? await lock(unclaimed) : []) {
      const intake = intakeOf(repo);
      led.set(repo, intake);
      track(intake.watch(repo).then(publish.run));
    }
  });

  function stopPolling(): void {
    connectionNumber++;
    for (const intake of led.values()) track(intake.close());
    led.clear();
    published.clear();
  }

  const passOn = singleFlight("passing on a webhook", log, async () => {
    const messages = [...nudges].map(([repo, hint]): Message => ({ type: "nudge", repo, hint }));
    nudges.clear();
    await announce(db, ...messages);
  });

  function askLeader(repo: string, hint?: Hint): Promise<void> {
    const id = randomUUID();
    return new Promise((resolve, reject) => {
      const hear = (message: Message) => message.type === "was-read" && message.id === id && end(message.error);
      const timer = setTimeout(end, SILENCE_MS, words.pollSilent(repo));
      function end(error: string | null) {
        clearTimeout(timer);
        session.off("message", hear);
        if (error === null) resolve();
        else reject(new Outage(error));
      }
      session.on("message", hear);
      announce(db, { type: "read", repo, hint: hint && brief(hint), id }).catch((error) => end(messageOf(error)));
    });
  }

  async function answer(intake: Intake, { repo, hint, id }: Extract<Message, { type: "read" }>): Promise<void> {
    const error = await intake.read(repo, hint).then(
      () => null,
      (cause) => messageOf(cause).slice(0, 1000),
    );
    await announce(db, { type: "was-read", id, error }).catch(() => {});
  }

  session.on("lost", stopPolling).on("tick", () => lead.run().then(publish.run));
  session.on("message", (message) => {
    const intake = "repo" in message && led.get(message.repo);
    if (intake && message.type === "nudge") intake.nudge(message.repo, message.hint);
    if (intake && message.type === "read") track(answer(intake, message));
  });

  let polls: Promise<Map<string, string>> | null = null;

  return {
    async watch(repo: string): Promise<void> {
      wanted.add(repo);
      await lead.run();
      await Promise.all(underWay);
    },

    async unwatch(repo: string): Promise<void> {
      wanted.delete(repo);
      const intake = led.get(repo);
      led.delete(repo);
      // A connection that fails has lost its locks anyway.
      await intake?.close().then(() => unlock(repo).catch(() => {}));
    },

    nudge(repo: string, hint: Hint): void {
      const intake = led.get(repo);
      if (intake) return intake.nudge(repo, hint);
      const { pulls = [], checks = false } = nudges.get(repo) ?? {};
      nudges.set(repo, brief({ pulls: [...pulls, ...hint.pulls], checks: checks || hint.checks }));
      void passOn.run();
    },

    async read(repo: string, hint?: Hint): Promise<void> {
      if (!engine.ports.source(repo).feed) return;
      const intake = led.get(repo);
      if (intake) return intake.read(repo, hint);
      if ((await lock([repo])).length === 0) return askLeader(repo, hint);
      await intakeOf(repo)
        .read(repo, hint)
        .finally(() => unlock(repo));
    },

    async health(repo: string): Promise<Health["repos"][number]> {
      const intake = led.get(repo);
      if (intake) return intake.health(repo);
      // All repositories are asked for at once, so they share one query.
      polls ??= db
        .selectFrom("polls")
        .selectAll()
        .execute()
        .then((rows) => new Map(rows.map((row) => [row.repo, row.body])))
        .finally(() => (polls = null));
      const body = (await polls).get(repo);
      return body ? JSON.parse(body) : { repo, path: null, polledAt: null, error: null, retryAt: null, quota: null };
    },

    async close(): Promise<void> {
      await Promise.all([lead.stop(), publish.stop(), passOn.stop()]);
      stopPolling();
      await Promise.all(underWay);
    },
  };
}
