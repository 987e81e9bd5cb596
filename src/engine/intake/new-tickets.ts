import type { Loop } from "../../process/loop.js";
import { triggerWords } from "../../process/words/triggers.js";
import { isOwn } from "../../reading/markers.js";
import { spentOpenedBudget } from "../effects/budget.js";
import type { Engine } from "../engine.js";
import type { Ports, Slots } from "../ports/ports.js";
import { openedSource } from "../ports/store.js";
import type { Changed } from "../ports/triggers.js";
import { BY_OPERATOR, itemOf, loopsWith, scheduledSource, ticketIfOpen } from "./triggers.js";

const HOUR_MS = 3_600_000;

/**
 * The `opened` trigger. Each arming is stored at once and while holding `oneAtATime`, so that the repositories which share a
 * loop share its cap.
 */
export async function armNewTickets(
  engine: Pick<Engine, "ports" | "receive">,
  repo: string,
  changed: Changed[],
  oneAtATime: Slots,
): Promise<void> {
  const { ports } = engine;
  const [loop] = loopsWith("opened", ports.rules, repo);
  if (!loop) return;
  const opened = changed.filter(({ isPull, open, openedAt, since }) => !isPull && open && openedAt >= since);
  for (const { number, at } of opened.sort((a, b) => a.number - b.number)) {
    if (await ports.store.hasReceived(scheduledSource(repo, number))) continue;
    const ref = itemOf(repo, number, loop);
    const source = openedSource(loop.name, ref);
    const mayArm = async () => {
      const why = await limitReached(ports, loop);
      if (why) ports.log("warn", "a new ticket was passed over", { ref, why });
      return !why;
    };
    if ((await ports.store.hasReceived(source)) || !(await mayArm())) continue;
    const ticket = await ticketIfOpen(ports, repo, number);
    if (!ticket || isOwn(ticket.body)) continue;
    const happening = {
      type: "trigger",
      trigger: "opened",
      loop: loop.name,
      by: BY_OPERATOR,
      asOf: at,
      ticket,
    } as const;
    const free = await oneAtATime.take(new AbortController().signal, () => {});
    try {
      if (await mayArm()) await engine.receive([{ ref, source, happening }]);
    } finally {
      free();
    }
  }
}

async function limitReached(ports: Ports, loop: Loop): Promise<string | null> {
  const { perHour } = ports.openedLimits;
  const armed = await ports.store.openedSince(loop.name, new Date(Date.now() - HOUR_MS).toISOString());
  return armed >= perHour ? triggerWords.overCap(loop, perHour) : spentOpenedBudget(ports, loop.name);
}
