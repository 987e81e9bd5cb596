import type { Git } from "../git/git.js";
import { type Entry, MODE, type Objects } from "../git/objects.js";
import type { Change } from "../git/trees.js";

/** A larger file is streamed, by a process of its own. */
const READ_WHOLE_BYTES = 2 ** 20;
/** A password such as "postgres" is also a word that honest files use. */
const PLAIN_WORD = /^[a-z]{1,12}$/;

/** As it is, and as a file would hold it in JSON, in an address or in base64. */
const spellingsOf = (secret: string): string[] => [
  secret,
  JSON.stringify(secret).slice(1, -1),
  encodeURIComponent(secret),
  // The last characters depend on what follows the secret.
  Buffer.from(secret)
    .toString("base64")
    .slice(0, Math.floor((Buffer.byteLength(secret) * 4) / 3)),
];

type SecretCheck = (change: Omit<Change, "bytes">) => Promise<boolean>;

/** Gives the test of whether a change puts a secret into a file, or its name, that did not hold it before. */
export function createSecretCheck(git: Git, objects: Objects, secrets: string[]): SecretCheck {
  const guarded = secrets.map((secret) => secret.trim()).filter((secret) => !PLAIN_WORD.test(secret));
  const sought = [...new Set(guarded.flatMap(spellingsOf))].map((spelling) => Buffer.from(spelling));
  const overlap = Math.max(0, ...sought.map(({ length }) => length));
  const foundIn = (bytes: Buffer) => sought.filter((spelling) => bytes.includes(spelling));

  async function foundInLarge(oid: string): Promise<Buffer[]> {
    const found = new Set<Buffer>();
    let bytes = Buffer.alloc(0);
    for await (const chunk of git.stream(["cat-file", "blob", oid])) {
      bytes = Buffer.concat([bytes.subarray(-overlap), chunk]);
      for (const spelling of foundIn(bytes)) found.add(spelling);
    }
    return [...found];
  }

  let lastLarge = Promise.resolve<Buffer[]>([]);
  async function foundInFile(entry: Entry | null): Promise<Buffer[]> {
    if (!entry || entry.mode === MODE.submodule) return [];
    const bytes = await objects.blob(entry.oid, READ_WHOLE_BYTES);
    if (bytes) return foundIn(bytes);
    // One at a time, however many there are.
    lastLarge = lastLarge.then(() => foundInLarge(entry.oid));
    return lastLarge;
  }

  return async ({ path, from, to }) => {
    if (!to || sought.length === 0) return false;
    if (!from && foundIn(Buffer.from(path)).length > 0) return true;
    const now = await foundInFile(to);
    const before = now.length > 0 ? await foundInFile(from) : [];
    return now.some((spelling) => !before.includes(spelling));
  };
}
