import type { JournalEvent, Transcript } from "../../engine/views.js";
import { oneLine, paint, plain, shortened } from "../output.js";

export type Entry = Transcript["entries"][number];

const LONGEST_VALUE = 160;

const valueText = (value: unknown): string =>
  shortened(typeof value === "string" && /^\S+$/.test(value) ? value : JSON.stringify(value), LONGEST_VALUE);

/** To the second. */
export const timeText = (at: string): string => paint("dim", at.replace(/\.\d+/, ""));

const fieldsText = (details: object): string[] =>
  Object.entries(details).flatMap(([name, value]) =>
    value === null || value === undefined ? [] : [`${paint("dim", `${name}=`)}${valueText(value)}`],
  );

export const eventText = ({ id: _, at, ref, type, ...details }: JournalEvent): string =>
  [timeText(at), oneLine(ref), paint("bold", type), ...fieldsText(details)].join(" ");

/** A line of the daemon's JSON log, for a person who is watching. Trouble is shown whole, since it ends with its fix. */
export function logText(line: string): string {
  const { level, time, pid: _, ref, msg, ...details } = JSON.parse(line);
  if (level === "info") return eventText({ ...details, at: time, ref: ref ?? "daemon", type: oneLine(msg) });
  const head = eventText({ id: 0, at: time, ref: ref ?? "daemon", type: level });
  return `${head} ${paint("red", oneLine(`${msg} ${JSON.stringify(details)}`))}`;
}

/** Whether `entry` is one more piece of the text that `previous` belongs to. */
export const continues = (previous: Entry | undefined, entry: Entry): boolean =>
  (entry.kind === "message" || entry.kind === "thought") &&
  previous?.kind === entry.kind &&
  previous.node === entry.node;

/** An entry's text, with whatever sets it apart from the entry before. */
export function entryText(previous: Entry | undefined, entry: Entry): string {
  const text =
    entry.kind === "prompt" || entry.kind === "thought" ? paint("dim", plain(entry.text)) : plain(entry.text);
  if (continues(previous, entry)) return text;
  const lead = previous ? "\n" : "";
  if (entry.kind !== "prompt") return `${lead}${paint("cyan", `[${entry.kind}]`)} ${text}`;
  return `${lead}${lead}${paint("bold", `── ${entry.node}`)} ${timeText(entry.at)}\n${paint("cyan", "[prompt]")} ${text}`;
}
