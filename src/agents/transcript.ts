import { appendFileSync, existsSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { open } from "node:fs/promises";
import type { TranscriptEntry } from "../engine/ports/agents.js";
import { words } from "./words.js";

/*
 * JSON lines after a first line of fixed width, which says how many bytes have been dropped from the front.
 * A position counts every byte ever written, so it stays good when the file is cut down.
 */
const headerBytes = 32;
const header = (dropped: number) => `${JSON.stringify({ dropped }).padEnd(headerBytes - 1)}\n`;
const droppedIn = (bytes: Buffer) => Number(/\d+/.exec(bytes.toString("utf8", 0, headerBytes))?.[0] ?? 0);

/** A page always holds a whole line: JSON spends at most six bytes on a character. */
const entryCharacters = 16_000;
const pageBytes = 256 * 1024;
const newline = 10;

export const transcriptCap = 8 * 1024 * 1024;

export type TranscriptWriter = (kind: TranscriptEntry["kind"], text: string) => void;

export function transcriptWriter(file: string, node: string, cap = transcriptCap): TranscriptWriter {
  const replace = (dropped: number, rest: Buffer) => {
    writeFileSync(`${file}.new`, Buffer.concat([Buffer.from(header(dropped)), rest]), { mode: 0o600 });
    renameSync(`${file}.new`, file);
  };
  // The blank line closes one that a crash left unfinished.
  if (existsSync(file)) appendFileSync(file, "\n");
  else replace(0, Buffer.alloc(0));
  let size = statSync(file).size;

  return (kind, text) => {
    for (let start = 0; start < text.length; start += entryCharacters) {
      const entry = { at: new Date().toISOString(), node, kind, text: text.slice(start, start + entryCharacters) };
      const line = Buffer.from(`${JSON.stringify(entry)}\n`);
      if (size + line.length > cap) {
        const bytes = readFileSync(file);
        const from = bytes.indexOf(newline, Math.max(headerBytes - 1, bytes.length - cap / 2)) + 1;
        replace(droppedIn(bytes) + from - headerBytes, bytes.subarray(from));
        size = headerBytes + bytes.length - from;
      }
      appendFileSync(file, line);
      size += line.length;
    }
  };
}

export async function readTranscript(file: string, after: number) {
  if (!existsSync(file)) return { entries: [], next: after };
  const handle = await open(file);
  try {
    const read = async (position: number, length: number) => {
      const { buffer, bytesRead } = await handle.read(Buffer.allocUnsafe(length), 0, length, position);
      return buffer.subarray(0, bytesRead);
    };
    const dropped = droppedIn(await read(0, headerBytes));
    const start = Math.max(after, dropped);
    const page = await read(headerBytes + start - dropped, pageBytes);
    const end = page.lastIndexOf(newline) + 1;
    const entries = page.toString("utf8", 0, end).split("\n").flatMap(entryIn);
    if (entries[0] && after < dropped) entries.unshift({ ...entries[0], kind: "note", text: words.dropped });
    return { entries, next: start + end };
  } finally {
    await handle.close();
  }
}

function entryIn(line: string): TranscriptEntry[] {
  try {
    return line.startsWith("{") ? [JSON.parse(line)] : [];
  } catch {
    return [];
  }
}
