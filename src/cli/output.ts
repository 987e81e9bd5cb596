import { styleText } from "node:util";

type Style = Parameters<typeof styleText>[0];

// Our styles use a Unicode noncharacter for ESC until they are written, so one filter can escape all control characters.
const MARK = "\uFDD0";
const MARKED = /\uFDD0(?=\[\d+m)/g;
const STYLES = /\uFDD0\[\d+m/g;
const ESCAPE = "\u001b";
const CONTROLS = /(?![\n\t])[\p{Cc}\u202A-\u202E\u2066-\u2069]/gu;

const escaped = (char: string) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** Someone else's text, with nothing in it that a terminal would obey or that could pass for our styles. */
export const plain = (text: string): string =>
  text.replaceAll("\r\n", "\n").replace(CONTROLS, escaped).replaceAll(MARK, "");

/** The same, on one line. */
export const oneLine = (text: string): string => plain(text.replace(/\s+/g, " ").trim());

/** The same, cut to `most` characters. */
export function shortened(text: string, most: number): string {
  const characters = [...oneLine(text)];
  return characters.length > most ? `${characters.slice(0, most - 1).join("")}…` : characters.join("");
}

/** Styles text for `print` or `say`, which drop the style anywhere but on a terminal. */
export const paint = (style: Style, text: string): string =>
  text && styleText(style, text, { validateStream: false }).replace(/\p{Cc}(?=\[\d+m)/gu, MARK);

export const headings = (...names: string[]): string[] => names.map((name) => paint("dim", name));

export const widthOf = (text: string): number => text.replace(STYLES, "").length;

/** Text as it may be written to `stream`. */
export function forStream(stream: NodeJS.WriteStream, text: string): string {
  const safe = text.replaceAll("\r\n", "\n").replace(CONTROLS, escaped);
  return stream.isTTY && stream.hasColors() ? safe.replace(MARKED, ESCAPE) : safe.replace(STYLES, "");
}

/** A line of the result, on standard output. */
export const print = (text = ""): void => void process.stdout.write(`${forStream(process.stdout, text)}\n`);

/** A line that is not the result: progress, a hint or a warning. */
export const say = (text = ""): void => void process.stderr.write(`${forStream(process.stderr, text)}\n`);

export const warn = (text: string): void => say(`${paint("yellow", "warning:")} ${text}`);

export const printJson = (value: unknown, indent = 2): void =>
  void process.stdout.write(`${JSON.stringify(value, null, indent).replace(CONTROLS, escaped)}\n`);

/** Prints `json` under `--format json`, and otherwise the text. */
export function printResult(options: { format?: string }, json: unknown, text: () => string): void {
  if (options.format === "json") printJson(json);
  else print(text());
}

/** Rows with their cells lined up. */
export function columns(rows: string[][]): string {
  const widths: number[] = [];
  for (const row of rows) for (const [at, cell] of row.entries()) widths[at] = Math.max(widths[at] ?? 0, widthOf(cell));
  const pad = (cell: string, at: number) => cell + " ".repeat((widths[at] ?? 0) - widthOf(cell));
  return rows.map((row) => row.map(pad).join("  ").trimEnd()).join("\n");
}

export const isInteractive = (): boolean => Boolean(process.stdin.isTTY && process.stderr.isTTY);

/** Prints a JSON array value by value. With `--follow` there is no end, so it prints one value a line instead. */
export async function printJsonList(values: AsyncIterable<unknown>, { follow }: { follow?: boolean }): Promise<void> {
  let count = 0;
  for await (const value of values) {
    const json = JSON.stringify(value).replace(CONTROLS, escaped);
    process.stdout.write(follow ? `${json}\n` : `${count++ ? "," : "["}\n  ${json}`);
  }
  if (!follow) process.stdout.write(count ? "\n]\n" : "[]\n");
}
