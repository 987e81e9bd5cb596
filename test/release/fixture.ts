import { execFileSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { deserialize } from "node:v8";
import Libsql from "libsql";
import { query } from "../support/postgres.js";
import { deployment } from "./deployment.js";

export const FIXTURE = join(import.meta.dirname, "0.1.0");
export const fixtureJson = (name) => JSON.parse(readFileSync(join(FIXTURE, name), "utf8"));

/** Replaces each key of `texts` by its value, in every file under `folder`. */
export function replaceInFiles(folder, texts: Record<string, string>) {
  for (const entry of readdirSync(folder, { recursive: true, withFileTypes: true })) {
    if (!entry.isFile()) continue;
    const path = join(entry.parentPath, entry.name);
    const before = readFileSync(path, "latin1");
    const after = Object.entries(texts).reduce((text, [from, to]) => text.replaceAll(from, to), before);
    if (after !== before) writeFileSync(path, after, "latin1");
  }
}

/** Whatever the stand-in has come to keep since the fixture was made starts from its default. */
function loadForge({ world }, root) {
  const { repo, lastId } = deserialize(readFileSync(join(root, "forge.v8")));
  const [fresh] = world.repos;
  const { dir } = fresh;
  rmSync(dir, { recursive: true });
  cpSync(join(root, "forge.git"), dir, { recursive: true });
  world.repos[0] = Object.assign(repo, { ...fresh, ...repo, dir });
  for (const issue of repo.issues)
    Object.assign(issue, { ...world.addIssue({ ...fresh, issues: [] }, issue.author, issue), ...issue });
  while (world.nextId() <= lastId);
}

/** The deployment as the release left it: on SQLite, or in the empty PostgreSQL database at `postgresUrl`. */
export async function unpack(postgresUrl?) {
  const site = await deployment(
    postgresUrl && { config: { database: { urlEnv: "LOOP_DB" } }, env: { LOOP_DB: postgresUrl } },
  );
  const { root, home } = site.box;
  execFileSync("tar", ["-xzf", join(FIXTURE, "files.tar.gz"), "-C", root]);
  replaceInFiles(root, { "{{root}}": root, "{{forge}}": site.forge.site });
  loadForge(site.forge, root);

  if (postgresUrl) await query(postgresUrl, readFileSync(join(root, "postgres.sql"), "utf8"));
  else {
    const file = new Libsql(join(home, "store.db"));
    file.exec(readFileSync(join(root, "sqlite.sql"), "utf8"));
    file.close();
  }
  return site;
}
