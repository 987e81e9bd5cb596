import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { createCgroup } from "../../src/workspace/caps/cgroup.js";
import { write } from "../support/scratch.js";
import { program, sandboxedItem } from "./sandboxed-item.js";

function asInitWrites() {
  const item = sandboxedItem();
  Object.assign(item.settings, { network: "restricted", caps: { memoryMb: 4096, diskMb: 1024, processes: 256 } });
  return item;
}

test("Debian's Chromium renders a page with no settings", async () => {
  const item = asInitWrites();
  write(item.item.cwd, { "page.html": "<script>document.write(6 * 7)</script>" });
  const flags = "--headless --disable-gpu --disable-background-networking $([ $(id -u) = 0 ] && echo --no-sandbox)";
  expect(await item.sh("bubblewrap", `chromium ${flags} --dump-dom page.html`)).toContain("42");
});

test("Debian's JDK and Maven run with no settings, and Maven asks the proxy", async () => {
  const item = asInitWrites();
  write(item.item.cwd, {
    "Hash.java": `class Hash { public static void main(String[] none) throws Exception {
      System.out.println(javax.net.ssl.SSLContext.getDefault().getProvider().getName()); } }`,
    "pom.xml": `<project><modelVersion>4.0.0</modelVersion><artifactId>shop</artifactId>
      <parent><groupId>acme</groupId><artifactId>all</artifactId><version>1</version></parent>
      <repositories><repository><id>central</id><url>https://maven.invalid</url></repository></repositories></project>`,
  });
  const child = item.sandbox("bubblewrap").spawn(item.spec("java Hash.java; mvn -B validate"));
  expect(await text(child.stdout)).toMatch(/^SunJSSE\n.*Scanning for projects/s);
  expect(child.network.takeRefused()).toEqual([{ host: "maven.invalid", entry: "maven.invalid" }]);
});

test("with caps, no file system in memory is larger than they are", async () => {
  const item = sandboxedItem();
  const script = "df -m --output=size / /tmp /dev/shm | tail -n 3 | xargs; touch /dev/file && echo written";
  expect(await item.sh("bubblewrap", script)).toMatch(/^\d{3,} \d{3,} \d{3,}\nwritten$/);
  item.settings.caps = { memoryMb: 500, diskMb: 20, processes: null };
  expect(await item.sh("bubblewrap", script)).toBe("20 20 20");
});

test("a bubblewrap that cannot size a tmpfs is used without, and a masked /proc is named as the cause", async () => {
  const item = asInitWrites();
  item.env.PATH = join(item.root, "bin");
  program(item.env.PATH, "bwrap", `case "$*" in *--size*) echo "bwrap: Unknown option --size" >&2; exit 1; esac`);
  expect(await item.sandbox("bubblewrap").problem()).toBeNull();
  program(
    item.env.PATH,
    "bwrap",
    `echo "bwrap: Can't mount proc on /newroot/proc: Operation not permitted" >&2; exit 1`,
  );
  expect(await item.sandbox("bubblewrap").problem()).toMatch(/\/proc is partly masked.*systempaths=unconfined/);
});

// A plain folder stands in for the kernel's, which a test machine seldom delegates.
test("a delegated cgroup is given the caps and the command, and tells of a kill for memory", async () => {
  const item = sandboxedItem();
  const parent = join(item.root, "cgroup");
  write(parent, { "cgroup.subtree_control": "memory pids" });
  const cgroup = createCgroup(parent, { memoryMb: 2, diskMb: null, processes: 10 });
  const folder = join(parent, readdirSync(parent).at(-1));
  const child = item.sandbox("none").spawn({ ...item.spec(""), command: cgroup.enter(["sh", "-c", "echo $$"]) });
  const pid = await text(child.stdout);

  const files = ["memory.max", "pids.max", "cgroup.procs"].map((name) => readFileSync(join(folder, name), "utf8"));
  expect([...files, cgroup.ranOutOfMemory()]).toEqual(["2097152", "1064", pid, false]);
  write(folder, { "memory.events": "oom 1\noom_kill 1\n" });
  expect(cgroup.ranOutOfMemory()).toBe(true);
});
