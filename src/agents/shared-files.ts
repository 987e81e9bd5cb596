import { randomUUID } from "node:crypto";
import { mkdir, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { ContentBlock } from "@agentclientprotocol/sdk";
import type { Agents, Prompt } from "../engine/ports/agents.js";
import { itemPaths } from "../workspace/layout.js";

export const shareIn =
  (home: string): Agents["share"] =>
  async (item, name, content) => {
    const folder = itemPaths(home, item).shared;
    const path = join(folder, name.replace(/[^\w.-]+/g, "-"));
    // A reviewer may be reading the file that is there.
    const next = join(folder, randomUUID());
    await mkdir(folder, { recursive: true });
    await writeFile(next, content, { mode: 0o444 });
    await rename(next, path);
    return path;
  };

export function blocksOf({ text, pictures = [] }: Prompt, takesPictures: boolean): ContentBlock[] {
  const images = (takesPictures ? pictures : []).map(({ path, mimeType, bytes }) => ({
    type: "image" as const,
    mimeType,
    data: Buffer.from(bytes).toString("base64"),
    uri: pathToFileURL(path).href,
  }));
  return [{ type: "text", text }, ...images];
}
