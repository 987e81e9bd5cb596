import { chmodSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { built, scratch, until } from "../../support/scratch.js";
import { stage } from "./stage.js";

const config = { sandbox: { kind: "bubblewrap", network: "restricted" } };
const filesWith = (commands) => ({ ".the-loop/harness-config.yaml": stringify({ commands }) });
const psql = (statement) => `psql -h localhost -d postgres -Atc "${statement}"`;

/** PostgreSQL does not run as root, so under root the daemon is started as nobody, who is given the box. */
function asOrdinaryUser(box): string[] {
  if (process.getuid() !== 0) return [];
  for (const folder of [dirname(built("cli.js")), box.root]) chmodSync(folder, 0o755);
  const script = 'chown -hR 65534:65534 "$THE_LOOP_HOME" "$HOME"; chmod 755 "$0"/agent-*; exec "$@"';
  return ["sh", "-c", script, box.root, "setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"];
}

test("two items each have a PostgreSQL of their own on one port at once, and so does each test run", async () => {
  const run =
    "export PATH=$(pg_config --bindir):$PATH; initdb -N -A trust -D /tmp/db && exec postgres -D /tmp/db -k /tmp";
  const services = [{ name: "db", run, ready: "pg_isready -h localhost" }];
  const tables = psql("select current_setting('port'), count(*) from pg_tables where schemaname = 'public'");
  const steps = [{ run: `${psql("create table mine ()")} >made` }, { hold: "both have a table" }, { run: tables }];
  const box = scratch();
  const files = filesWith({ services, test: `${tables} | grep -x '5432|0'` });
  const { agent, arm } = await stage({ box, through: asOrdinaryUser(box), files, config, rules: [{ steps }] });
  const items = [await arm("One"), await arm("Two")];
  await until(() => items.every(({ paths }) => readFileSync(join(paths.checkout, "made"), "utf8")));
  agent.letGo("both have a table");

  for (const item of items) {
    expect(await item.settled()).toMatchObject({ currentNode: "review", report: "5432|1" });
    expect((await item.said()).at(-1)).toMatch(/passed/i);
  }
});

test("a service that fails is named, with its output, and no turn is taken", async () => {
  const services = [{ name: "cache", run: "echo no room; exit 1", ready: "false" }];
  const { arm } = await stage({ files: filesWith({ services }), config });
  const item = await arm("Use the cache");
  expect(await item.settled()).toMatchObject({ status: "escalated" });
  expect((await item.said()).at(-1)).toMatch(/no room.*The service cache failed/s);
  expect(item.turns()).toEqual([]);
});
