import { execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import pg from "pg";
import { onTestFinished } from "vitest";
import { startOnFreePort } from "./forge/free-port.js";
import { scratch, until, write } from "./scratch.js";

export const PASSWORD = "made-up-database-password";
const DEBIAN = "/usr/lib/postgresql";
const nobody = 65534;

function postgresProgram(name) {
  const [newest] = existsSync(DEBIAN) ? readdirSync(DEBIAN).sort((a, b) => Number(b) - Number(a)) : [];
  const folder = newest ? join(DEBIAN, newest, "bin") : execFileSync("pg_config", ["--bindir"], { encoding: "utf8" });
  return join(folder.trim(), name);
}

/** The rows of one statement, on a connection of its own. */
export async function query(url, text, values?) {
  const client = new pg.Client(url).on("error", () => {});
  await client.connect();
  return client
    .query(text, values)
    .then(({ rows }) => rows)
    .finally(() => client.end());
}

/** A real PostgreSQL on loopback, with a password. It stops with the test; with `keep`, call `stop`. */
export async function startPostgres({ keep = false } = {}) {
  const site = scratch({ keep: true });
  let port;
  const data = join(site.root, "data");
  const urlOf = (database) => `postgres://loop:${PASSWORD}@127.0.0.1:${port}/${database}`;
  write(site.root, { password: PASSWORD });
  // PostgreSQL will not run as root.
  const asRoot = process.getuid() === 0;
  if (asRoot) execFileSync("chown", ["-R", `${nobody}:${nobody}`, site.root]);
  const options = { cwd: site.root, env: site.env, ...(asRoot && { uid: nobody, gid: nobody }) };
  const setUp = ["-D", data, "-U", "loop", "--pwfile=password", "-A", "scram-sha-256", "-E", "UTF8", "--no-sync"];
  await promisify(execFile)(postgresProgram("initdb"), setUp, options);

  let server;
  let exited;
  let log = "";
  let databases = 0;

  async function up() {
    const address = ["-h", "127.0.0.1", "-p", String(port), "-k", ""];
    // Only processes crash here, never the machine, so nothing needs to reach the disk.
    server = spawn(postgresProgram("postgres"), ["-D", data, "-F", ...address], options);
    exited = once(server, "exit");
    server.stderr.on("data", (text) => (log += text));
    try {
      await until(() => server.exitCode !== null || query(urlOf("postgres"), "select 1"));
      if (server.exitCode !== null) throw new Error(`It exited with ${server.exitCode}`);
    } catch (cause) {
      await down();
      throw new Error(`PostgreSQL did not start:\n${log}`, { cause });
    }
  }

  /** As in a crash: every connection is cut, and the next start recovers from the write-ahead log. */
  async function down() {
    server.kill("SIGQUIT");
    await exited;
  }

  const stop = () => down().then(site.remove);
  if (!keep) onTestFinished(stop);
  await startOnFreePort((free) => {
    port = free;
    return up();
  });
  return {
    /** The URL of a new, empty database. */
    async database() {
      const name = `loop_${++databases}`;
      await query(urlOf("postgres"), `create database ${name}`);
      return urlOf(name);
    },
    up,
    down,
    stop,
    log: () => log,
  };
}
