import { Outage } from "../../errors.js";
import { refOf } from "../../process/ref.js";
import type { AgentMessage } from "../../process/state/agent.js";
import { isSmallTalk } from "../../process/walking/remarks.js";
import { paragraphs } from "../../process/words/markdown.js";
import {
  attachmentsText,
  type Quote,
  quotesOf,
  quoteText,
  threadText,
  ticketsText,
} from "../../process/words/people.js";
import { readCommand } from "../../reading/commands.js";
import { cut, ticketText } from "../../reading/inert.js";
import { isTooLong } from "../../reading/own-words.js";
import type { Prompt } from "../ports/agents.js";
import { fetchAttachments, share } from "./attachments.js";
import { readLinked } from "./background.js";
import type { EffectContext } from "./context.js";

const LONGEST_QUOTE = 60_000;
const ALL_QUOTES = 150_000;
const OWN_COMMENTS_RECALLED = 15;

interface Audience {
  messages: AgentMessage[];
  /** A new conversation gets the ticket and all that came before. */
  isNew: boolean;
  /** It is meant to have missed what was said since the item was armed. */
  fresh: boolean;
  /** Though fresh, it gets what people have said since, and still none of the author's reports. */
  isPanel?: boolean;
}

/** The part of a prompt that holds people's words, with what they linked and uploaded. With `mayWait`, an outage is thrown. */
export async function whatWasSaid(
  context: EffectContext,
  audience: Audience,
  mayWait = false,
): Promise<Required<Prompt>> {
  const { state } = context;
  const { arming, discussion, ref } = state;
  const remarks = audience.messages.filter((message) => message.kind === "remark");
  const news = remarks.map(({ text }) => text);
  const thread = audience.isNew ? await recall(context, audience, news) : [];
  const earlier = audience.isNew ? discussion.background.linked : [];
  const known = [
    refOf(ref).thread,
    ...remarks.map(({ thread }) => thread),
    ...discussion.background.linked.map(({ number }) => number),
  ];
  const later = await readLinked(context, news, "", [...new Set(known)]).catch((error) =>
    error instanceof Outage && !mayWait ? { linked: [], leftOut: [] } : Promise.reject(error),
  );
  const linked = [...earlier, ...later.linked];

  const quotes = quotesOf(state, audience.messages, audience.isNew ? threadText(thread) : null, linked);

  // Our own comments hold the agent's words, and a link of the agent's is never fetched.
  const byPeople = thread
    .filter(({ own }) => !own)
    .map(({ text }) => text)
    .reverse();
  const texts = [
    ...news,
    ...(audience.isNew ? [arming?.words ?? "", ticketsText(state)] : []),
    ...byPeople,
    ...linked.map(({ text }) => text),
  ];
  const { files, pictures, leftOut } = await fetchAttachments(context, texts, mayWait);
  leftOut.push(...later.leftOut);
  if (leftOut.length > 0) await context.report({ type: "left-out", leftOut });
  return { text: paragraphs(...(await fitted(context, quotes)), attachmentsText(files, leftOut)), pictures };
}

/** The shortest are shown in full first. What does not fit goes in a file. */
async function fitted(context: EffectContext, quotes: Quote[]): Promise<string[]> {
  let room = ALL_QUOTES;
  const inFiles = quotes
    .toSorted((a, b) => a.text.length - b.text.length)
    .filter(({ text }) => {
      room -= text.length;
      return text.length > LONGEST_QUOTE || room < 0;
    });
  const shown = async (quote: Quote) =>
    quoteText(quote, inFiles.includes(quote) ? await share(context, quote.text, "text.md", quote.text) : null);
  return Promise.all(quotes.map(shown));
}

/** What a new conversation has missed: what was written before the item was armed and, if work has begun, since. */
async function recall({ ports, state }: EffectContext, { fresh, isPanel }: Audience, news: string[]) {
  const { arming, agent, stateFile, posted, discussion } = state;
  const isPartWay = !fresh && (agent.hasRun || stateFile.decisions.arming?.replaces);
  const stored = (await ports.store.thread(state.ref)).filter(({ id }) => id !== posted.statusComment.id);
  const ours = isPartWay ? stored.filter(({ own }) => own).slice(-OWN_COMMENTS_RECALLED) : [];
  const { comments } = discussion.background;
  const theirs = stored.filter(
    ({ id, own, at, body }) =>
      !own &&
      !isTooLong(body) &&
      (isPartWay || isPanel || at <= (arming?.at ?? "")) &&
      !comments.some((known) => known.id === id),
  );
  const isOnlyCommand = (text: string) => {
    const command = readCommand(text, ports.rules.keywords);
    return command.kind === "command" && !command.rest && !text.includes("\n");
  };
  const toldElsewhere = [arming?.words ?? "", ...news].map((text) => ticketText(text).trim());
  return [
    ...comments.map((comment) => ({ ...comment, own: false })),
    ...stored
      .filter((comment) => ours.includes(comment) || theirs.includes(comment))
      .map(({ author, own, at, body }) => {
        const text = ticketText(body).trim();
        return own ? { author: "the-loop", own, at, text: cut(text, 3000) } : { author, own, at, text };
      }),
  ]
    .filter(({ text, own }) => own || !(toldElsewhere.includes(text) || isOnlyCommand(text)))
    .filter(({ text }) => !(isPanel && isSmallTalk({ text, whole: text })))
    .sort((a, b) => a.at.localeCompare(b.at));
}
