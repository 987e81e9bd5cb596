import { unlessRefused } from "../../errors.js";
import { codeRepoOf } from "../../process/code-repo.js";
import type { Ticket } from "../../process/facts.js";
import { formatRef, refOf, refsWithKey } from "../../process/ref.js";
import { ticketText } from "../../reading/inert.js";
import { KEY, pullsOf } from "../../source-kinds.js";
import type { Ports } from "../ports/ports.js";

/** Which item a pull request belongs to, when the store does not know yet. */

const CLOSES = new RegExp(
  String.raw`\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?\s+((?:[\w.-]+/[\w./-]+)?#\d{1,9}\b|https?://\S+\d|\[?${KEY.pattern}-\d{1,9}\b)`,
  "gi",
);

/** A pull request exists before its opening is recorded, by as long as a crash lasts, and people can write on it. */
export async function openerOf({ store, source }: Ports, repo: string, number: number): Promise<string | null> {
  const opening = [];
  for (const ref of await store.unfinished()) {
    const state = await store.state(ref);
    if (state?.pullRequest.opening && codeRepoOf(state) === repo) opening.push(state);
  }
  const forge = opening.length > 0 && source(repo).codeHost?.forge;
  const pull = forge && (await unlessRefused(forge.pull(number)));
  const opener = pull && pull.fork === null && opening.find(({ branch }) => branch.info?.branch === pull.branch);
  // Its opening may have been recorded meanwhile.
  return opener ? opener.ref : store.ownerOf(repo, number);
}

/** The inner loop that `the-loop start` on this pull request arms, if it closes the ticket of an item under way. */
export async function innerLoopOf(
  { store, source }: Ports,
  repo: string,
  pull: number,
  { title, body }: Ticket,
  armed = new Set<string>(),
): Promise<{ ref: string; inRepo: Pick<Ticket, "repo"> } | null> {
  for (const [, link = ""] of ticketText(`${title}\n${body}`).matchAll(CLOSES)) {
    const number = source(repo).tracker.ticketAt(link);
    for (const ref of number ? [formatRef(repo, number)] : refsWithKey(link.replace("[", "").toUpperCase())) {
      const outer = await store.state(ref);
      const isUnderWay = outer?.arming && outer.life !== "closed" && codeRepoOf(outer) === repo;
      if (!isUnderWay && !armed.has(ref)) continue;
      const inRepo = pullsOf(ref) === "elsewhere" ? { repo } : {};
      return { ref: formatRef(refOf(ref).repo, refOf(ref).number, pull), inRepo };
    }
  }
  return null;
}
