import { existsSync } from "node:fs";
import { mkdir, rename } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Site } from "../../engine/ports/workspace.js";
import type { FileChange } from "../../process/facts.js";
import { exclusively, remove } from "../disk.js";
import { mirrorPath } from "../layout.js";
import { words } from "../words.js";
import { failure, fields, Git } from "./git.js";
import { ObjectReader } from "./object-reader.js";
import { Objects } from "./objects.js";

const PATCH_LIMIT = 1024 * 1024;

/** The bare copy of a repository that its items share. Checkouts borrow its objects, so none is ever deleted. */
export class Mirror {
  readonly path: string;
  readonly git: Git;

  constructor(
    home: string,
    private readonly env: NodeJS.ProcessEnv,
    readonly site: Site,
  ) {
    this.path = mirrorPath(home, site.repo);
    this.git = new Git(env, [`--git-dir=${this.path}`]);
  }

  exists(): boolean {
    return existsSync(join(this.path, "HEAD"));
  }

  async ensure(): Promise<void> {
    if (this.exists()) return;
    const { url } = await this.site.remote();
    await exclusively(this.path, async () => {
      if (this.exists()) return;
      const draft = `${this.path}.new`;
      await Promise.all([remove(draft), remove(this.path), mkdir(dirname(draft), { recursive: true })]);
      const git = new Git(this.env, [`--git-dir=${draft}`]);
      await git.run(["init", "--quiet", "--bare", "--template=", "--object-format=sha1"], {
        config: [["init.defaultRefFormat", "files"]],
      });
      await git.run(["config", "remote.origin.url", url]);
      await git.run(["config", "gc.pruneExpire", "never"]);
      await rename(draft, this.path);
    });
  }

  async withObjects<T>(use: (objects: Objects) => Promise<T>): Promise<T> {
    await this.ensure();
    const reader = ObjectReader.of(this.git, this.path);
    try {
      return await use(new Objects(reader, this.path));
    } finally {
      reader.release();
    }
  }

  mergeBase(a: string, b: string): Promise<string | null> {
    return this.git.ask(["merge-base", "--end-of-options", a, b]);
  }

  async contains(commit: string, ancestor: string): Promise<boolean> {
    return commit === ancestor || (await this.mergeBase(commit, ancestor)) === ancestor;
  }

  /** The merged tree, with markers in the files that conflict. */
  async mergeTrees(ours: string, theirs: string): Promise<{ tree: string; conflicts: string[] }> {
    const args = ["merge-tree", "--write-tree", "-z", "--name-only", "--no-messages", ours, theirs];
    const outcome = await this.git.attempt(args);
    const [tree, ...conflicts] = fields(outcome.out);
    if (!tree || (outcome.code !== 0 && outcome.code !== 1)) throw failure(args, outcome);
    return { tree, conflicts };
  }

  async changes(from: string, to: string): Promise<FileChange[]> {
    const listed = await this.git.run(["diff-tree", "-r", "-z", "--numstat", "--end-of-options", from, to]);
    const count = (text?: string) => (text === "-" ? null : Number(text));
    return fields(listed).map((line) => {
      const [added, removed, ...path] = line.split("\t");
      return { path: path.join("\t"), added: count(added), removed: count(removed) };
    });
  }

  async patch(from: string, to: string): Promise<string> {
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of this.git.stream(["diff-tree", "-r", "-p", "-M", "--end-of-options", from, to])) {
      chunks.push(chunk);
      size += chunk.length;
      if (size <= PATCH_LIMIT) continue;
      const kept = Buffer.concat(chunks).subarray(0, PATCH_LIMIT - words.patchCut.length);
      return kept.toString("utf8", 0, Math.max(0, kept.lastIndexOf("\n"))) + words.patchCut;
    }
    return Buffer.concat(chunks).toString();
  }
}
