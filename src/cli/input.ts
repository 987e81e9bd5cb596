import { createReadStream } from "node:fs";
import { LoopError, messageOf } from "../errors.js";
import { LONGEST_COMMENT } from "../reading/own-words.js";
import { say } from "./output.js";
import { words } from "./words.js";

/** A comment or a ticket's text, from a file, or from standard input for `-`. */
export async function readText(file: string): Promise<string> {
  if (file === "-" && process.stdin.isTTY) say(words.typeText);
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of file === "-" ? process.stdin : createReadStream(file)) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > LONGEST_COMMENT) break;
    }
  } catch (cause) {
    throw new LoopError("misuse", words.unreadable(file, messageOf(cause)), { cause });
  }
  if (size > LONGEST_COMMENT) throw new LoopError("misuse", words.longText);
  return new TextDecoder().decode(Buffer.concat(chunks));
}

/** `value`, unless it is blank. */
export function filled(value: string, complaint: string): string {
  if (!value.trim()) throw new LoopError("misuse", complaint);
  return value;
}

export const reasonOf = (options: { reason: string }): string => filled(options.reason, words.emptyReason);
