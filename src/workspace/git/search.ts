import { fields } from "./git.js";
import type { Mirror } from "./mirror.js";

export async function search(mirror: Mirror, commit: string, text: string): Promise<string[]> {
  const found = await mirror.git.ask(["grep", "-l", "-z", "-I", "-F", "-e", text, commit, "--"]);
  return fields(found ?? "").map((name) => name.slice(`${commit}:`.length));
}
