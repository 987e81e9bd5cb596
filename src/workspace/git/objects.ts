import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { deflateSync } from "node:zlib";
import { writeWhole } from "../disk.js";
import type { ObjectReader } from "./object-reader.js";

export interface Entry {
  mode: string;
  oid: string;
}
/** Its names hold one character for each byte, since a file's name need not be UTF-8. */
export type Tree = Map<string, Entry>;

export const MODE = { folder: "40000", file: "100644", program: "100755", link: "120000", submodule: "160000" };

/** The mirror's objects, for the length of one call. */
export class Objects {
  private readonly trees = new Map<string, Promise<Tree>>();

  constructor(
    private readonly reader: ObjectReader,
    private readonly mirror: string,
  ) {}

  /** The commit that a name such as `refs/heads/main` or `<commit>^` stands for. */
  async commitOf(name: string): Promise<string> {
    return (await this.reader.request(name, "^{commit}", false)).oid;
  }

  async treeOf(commit: string): Promise<string> {
    return (await this.reader.request(commit, "^{tree}", false)).oid;
  }

  /** Null if it is larger than `limit` bytes. */
  async blob(oid: string, limit: number): Promise<Buffer | null> {
    const { size } = await this.reader.request(oid, "", false);
    return size > limit ? null : (await this.reader.request(oid, "", true)).body;
  }

  /** `oid` may be a commit's. */
  tree(oid: string): Promise<Tree> {
    const tree = this.trees.get(oid) ?? this.reader.request(oid, "^{tree}", true).then(({ body }) => parseTree(body));
    this.trees.set(oid, tree);
    return tree;
  }

  write(type: "blob" | "tree" | "commit", body: Buffer): string {
    const object = Buffer.concat([Buffer.from(`${type} ${body.length}\0`), body]);
    const oid = createHash("sha1").update(object).digest("hex");
    const path = join(this.mirror, "objects", oid.slice(0, 2), oid.slice(2));
    if (!existsSync(path)) writeWhole(path, deflateSync(object, { level: 1 }));
    return oid;
  }

  writeTree(tree: Tree): string {
    const key = ([name, { mode }]: [string, Entry]) => (mode === MODE.folder ? `${name}/` : name);
    const parts = [...tree]
      .sort((a, b) => (key(a) < key(b) ? -1 : 1))
      .flatMap(([name, { mode, oid }]) => [Buffer.from(`${mode} ${name}\0`, "latin1"), Buffer.from(oid, "hex")]);
    const oid = this.write("tree", Buffer.concat(parts));
    this.trees.set(oid, Promise.resolve(tree));
    return oid;
  }

  /** A commit that is never pushed. The same tree and parents give the same commit. */
  privateCommit(tree: string, parents: string[]): string {
    const who = "the-loop <the-loop@localhost> 946684800 +0000";
    const lines = [`tree ${tree}`, ...parents.map((oid) => `parent ${oid}`), `author ${who}`, `committer ${who}`];
    return this.write("commit", Buffer.from(`${lines.join("\n")}\n\nSnapshot\n`));
  }
}

function parseTree(body: Buffer): Tree {
  const tree: Tree = new Map();
  for (let at = 0; at < body.length; ) {
    const space = body.indexOf(32, at);
    const end = body.indexOf(0, space);
    const mode = body.toString("latin1", at, space).replace(/^0/, "");
    tree.set(body.toString("latin1", space + 1, end), { mode, oid: body.toString("hex", end + 1, end + 21) });
    at = end + 21;
  }
  return tree;
}
