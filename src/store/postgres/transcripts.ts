import { sql } from "kysely";
import { transcriptCap } from "../../agents/transcript.js";
import type { Agents } from "../../engine/ports/agents.js";
import type { Ports } from "../../engine/ports/ports.js";
import type { Database } from "../schema.js";
import { homeOf } from "./homes.js";
import { singleFlight } from "./single-flight.js";

const COPY_EVERY_MS = 1000;
const PAGES_AT_ONCE = 50;

/** Copies what this machine's file has beyond the pages that the database holds of it. */
export async function copyTranscript(db: Database, machine: string, ref: string, read: Agents["transcript"]) {
  const { position } = await db
    .selectFrom("transcripts")
    .select((row) => row.fn.max<number | null>("position").as("position"))
    .where("ref", "=", ref)
    .where("machine", "=", machine)
    .executeTakeFirstOrThrow();
  for (let page = await read(ref, position ?? 0); page.entries.length > 0; page = await read(ref, page.next)) {
    await db
      .insertInto("transcripts")
      .values({ ref, machine, position: page.next, body: JSON.stringify(page.entries) })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }
}

/** Each machine's last page stays, since it marks how much of that machine's file has been copied. */
const trim = (db: Database, ref: string) =>
  sql`delete from transcripts where id in (select id from (
    select id, sum(octet_length(body)) over (order by id desc) as bytes, max(id) over (partition by machine) as last
    from transcripts where ref = ${ref}) as pages where bytes > ${transcriptCap} and id < last)`.execute(db);

/** `agents`, with transcripts that every machine can read while they are written. */
export function shareTranscripts(agents: Agents, db: Database, machine: string, log: Ports["log"]): Agents {
  return {
    ...agents,
    async turn(request, signal) {
      const ref = request.item;
      const copy = singleFlight("copying a transcript", log, async () => {
        if ((await homeOf(db, ref)).machine === machine) await copyTranscript(db, machine, ref, agents.transcript);
      });
      const timer = setInterval(copy.run, COPY_EVERY_MS);
      const result = await agents.turn(request, signal);
      clearInterval(timer);
      await copy.run();
      // The next turn trims what this one could not.
      await trim(db, ref).catch(() => {});
      return result;
    },
    async transcript(ref, after) {
      const pages = await db
        .selectFrom("transcripts")
        .select(["id", "body"])
        .where("ref", "=", ref)
        .where("id", ">", after)
        .orderBy("id")
        .limit(PAGES_AT_ONCE)
        .execute();
      return { entries: pages.flatMap(({ body }) => JSON.parse(body)), next: pages.at(-1)?.id ?? after };
    },
  };
}
