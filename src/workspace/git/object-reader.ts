import { statSync } from "node:fs";
import { LoopError } from "../../errors.js";
import { words } from "../words.js";
import type { Git } from "./git.js";

/** Long enough to bridge the effects between one turn and the next. */
const LINGER_MS = 50;

interface Reply {
  oid: string;
  size: number;
  body: Buffer;
}
interface Request {
  name: string;
  withBody: boolean;
  resolve(reply: Reply): void;
  reject(error: unknown): void;
}

/** A git process that reads a mirror's objects. Starting one costs more than reading a hundred, so it is shared. */
export class ObjectReader {
  private static readonly running = new Map<string, ObjectReader>();

  /** Call `release` on it when done. */
  static of(git: Git, mirror: string): ObjectReader {
    // A mirror that was deleted and made again has the same path, but a running git still sees the old packs.
    const { ino, birthtimeMs } = statSync(mirror);
    const key = `${mirror} ${ino} ${birthtimeMs}`;
    const reader = ObjectReader.running.get(key) ?? new ObjectReader(git, key);
    ObjectReader.running.set(key, reader);
    clearTimeout(reader.lingering);
    reader.users++;
    return reader;
  }

  private readonly child;
  private readonly waiting: Request[] = [];
  private header: { oid: string; size: number } | null = null;
  private ended: LoopError | null = null;
  private users = 0;
  private lingering: NodeJS.Timeout | undefined;

  private constructor(
    git: Git,
    private readonly key: string,
  ) {
    this.child = git.start(["cat-file", "--batch-command"]);
    let said = "";
    let chunks: Buffer[] = [];
    let held = 0;
    this.child.stderr.on("data", (chunk) => {
      said = String(chunk);
    });
    this.child.stdout.on("data", (chunk: Buffer) => {
      chunks.push(chunk);
      held += chunk.length;
      if (this.header && held <= this.header.size) return;
      const rest = this.answer(Buffer.concat(chunks));
      chunks = [rest];
      held = rest.length;
    });
    const end = (message: string) => {
      this.close();
      this.ended ??= new LoopError("refused", message);
      for (const request of this.waiting.splice(0)) request.reject(this.ended);
    };
    this.child.on("error", () => end(words.noGit)).on("close", () => end(words.gitFailed("cat-file", said)));
  }

  /** Answers the requests whose replies are whole, and gives the bytes that are left. */
  private answer(bytes: Buffer): Buffer {
    let rest = bytes;
    for (let request = this.waiting[0]; request; request = this.waiting[0]) {
      if (!this.header) {
        const end = rest.indexOf("\n");
        if (end < 0) break;
        const [oid = "", , size] = rest.toString("latin1", 0, end).split(" ");
        rest = rest.subarray(end + 1);
        if (size === undefined) {
          this.waiting.shift()?.reject(new LoopError("refused", words.noObject(request.name)));
          continue;
        }
        this.header = { oid, size: Number(size) };
      }
      const length = request.withBody ? this.header.size + 1 : 0;
      if (rest.length < length) break;
      this.waiting.shift()?.resolve({ ...this.header, body: rest.subarray(0, Math.max(0, length - 1)) });
      rest = rest.subarray(length);
      this.header = null;
    }
    return rest;
  }

  request(name: string, peel: string, withBody: boolean): Promise<Reply> {
    return new Promise((resolve, reject) => {
      if (this.ended || /\s/.test(name)) return reject(this.ended ?? new LoopError("refused", words.noObject(name)));
      this.waiting.push({ name, withBody, resolve, reject });
      this.child.stdin.write(`${withBody ? "contents" : "info"} ${name}${peel}\n`);
    });
  }

  release(): void {
    if (--this.users === 0) this.lingering = setTimeout(() => this.close(), LINGER_MS);
  }

  private close(): void {
    if (ObjectReader.running.get(this.key) === this) ObjectReader.running.delete(this.key);
    this.child.stdin.end();
  }
}
