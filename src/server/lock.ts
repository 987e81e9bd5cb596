import { randomBytes } from "node:crypto";
import { chmodSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "libsql";
import { LoopError, messageOf } from "../errors.js";
import { words } from "./words.js";

/** The one process that has a home's store open, and where it serves the API. */
export interface Holder {
  pid: number;
  url: string;
  daemon: boolean;
}

export interface Lock {
  /** Tells other processes where to find this one. */
  announce(holder: Holder): void;
  release(): void;
}

const holderFile = (home: string) => join(home, "holder.json");
const tokenFile = (home: string) => join(home, "api-token");

// A lock that was garbage-collected would be released.
const held = new Set<Database.Database>();

function read(file: string): string {
  try {
    return readFileSync(file, "utf8").trim();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return "";
    throw error;
  }
}

function writeWhole(file: string, text: string) {
  writeFileSync(`${file}.new`, text, { mode: 0o600 });
  renameSync(`${file}.new`, file);
}

/** Null if another process has it. It is SQLite's file lock, which the kernel releases however the process ends. */
export function tryLock(home: string): Lock | null {
  let database: Database.Database | undefined;
  try {
    mkdirSync(home, { recursive: true, mode: 0o700 });
    database = new Database(join(home, "holder.lock"), { timeout: 0 });
    database.exec("PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE");
    rmSync(holderFile(home), { force: true });
  } catch (cause) {
    database?.close();
    if ((cause as { code?: string }).code === "SQLITE_BUSY") return null;
    throw new LoopError("refused", words.unusableHome(home, messageOf(cause)), { cause });
  }
  const lock = database;
  held.add(lock);
  return {
    announce: (holder) => writeWhole(holderFile(home), JSON.stringify(holder)),
    release() {
      if (!held.delete(lock)) return;
      rmSync(holderFile(home), { force: true });
      lock.close();
    },
  };
}

/** Null until the holder serves. A process that died leaves this behind, so it is true only while the lock is taken. */
export function announcedHolder(home: string): Holder | null {
  const text = read(holderFile(home));
  return text ? JSON.parse(text) : null;
}

/** Who holds the store now, without becoming its holder. */
export function findHolder(home: string): Holder | null {
  if (!announcedHolder(home)) return null;
  tryLock(home)?.release();
  return announcedHolder(home);
}

export const readToken = (home: string): string => read(tokenFile(home));

/** For the holder of the lock alone, so that two processes never make a token each. */
export function ensureToken(home: string): string {
  if (!readToken(home)) writeWhole(tokenFile(home), randomBytes(32).toString("base64url"));
  chmodSync(tokenFile(home), 0o600);
  return readToken(home);
}

export const signInLink = (url: string, token: string): string => `${url}/#token=${encodeURIComponent(token)}`;
