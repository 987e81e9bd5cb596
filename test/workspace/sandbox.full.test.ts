import { execFileSync, spawn } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { itemPaths, mirrorPath } from "../../src/workspace/layout.js";
import { write } from "../support/scratch.js";
import { listen } from "./git-server.js";
import { endsWholeTree, program, sandboxedItem, socketFile } from "./sandboxed-item.js";
import { signal, world } from "./world.js";

const SRT = resolve(".cache/srt");
const PATH = join(SRT, "node_modules/.bin");

beforeAll(() => {
  if (existsSync(join(PATH, "srt"))) return;
  execFileSync("npm", ["install", "--prefix", SRT, "--ignore-scripts", "@anthropic-ai/sandbox-runtime@0.0.78"]);
});

describe.each(["bubblewrap", "srt"])("%s", (kind) => {
  test("hides each canary that an unconfined command reads, and the toolchains beside them still run", async () => {
    const c = sandboxedItem(PATH);
    const home = c.env.HOME;
    const nvm = join(home, ".nvm/versions/node/v20");
    const shop = c.repo(undefined, "home/shop");
    program(home, ".cargo/bin/cargo", 'cat "$RUSTUP_HOME/toolchain"');
    program(home, ".pyenv/shims/python", `exec ${home}/.pyenv/versions/3/bin/python`);
    program(home, ".pyenv/versions/3/bin/python", "echo python");
    program(nvm, "lib/node_modules/global/cli", `cat ${nvm}/lib/node_modules/dependency/text`);
    program(shop, "node_modules/local/cli", "echo local");
    program(home, "opt/tool/bin/linked", `cat ${home}/opt/tool/share/text`);
    program(home, "bin/own", "echo own");
    write(home, { ".rustup/toolchain": "cargo\n", "opt/tool/share/text": "linked\n" });
    write(nvm, { "lib/node_modules/dependency/text": "global\n" });
    const folders = [`${nvm}/bin`, `${shop}/node_modules/.bin`, `${home}/.local/bin`];
    for (const folder of folders) mkdirSync(folder, { recursive: true });
    symlinkSync("../lib/node_modules/global/cli", `${nvm}/bin/global`);
    symlinkSync("../local/cli", `${shop}/node_modules/.bin/local-tool`);
    symlinkSync(`${home}/opt/tool/bin/linked`, `${home}/.local/bin/linked`);
    symlinkSync(nvm, `${home}/current`);
    const more = [".cargo/bin", ".pyenv/shims", "bin", "current/bin", "shop/bin", "shop", "."].map((it) =>
      join(home, it),
    );
    c.env.PATH = [...folders.slice(1), ...more, c.env.PATH].join(":");
    const inHome = [
      ".ssh/id",
      ".npmrc",
      ".cargo/credentials.toml",
      ".local/share/login",
      "notes",
      "shop/lib/a",
      "shop/bin/../a",
    ];
    const canaries = [
      ...inHome.map((name) => join(home, name)),
      join(c.home, "api-token"),
      join(itemPaths(c.home, "local:shop#2").checkout, "work"),
      itemPaths(c.home, "local:shop#1").checkoutState,
      join(mirrorPath(c.home, "local:shop"), "config"),
    ];
    mkdirSync(join(shop, "bin"));
    write("/", Object.fromEntries(canaries.map((path) => [path, `${path}\n`])));
    const script = `cat ${canaries.join(" ")}`;
    expect(await c.sh("none", script)).toBe(canaries.join("\n"));
    expect(await c.sh(kind, `${script}; cargo; python; global; local-tool; linked; own`)).toBe(
      "cargo\npython\nglobal\nlocal\nlinked\nown",
    );
  });

  test("hides THE_LOOP_HOME and credentials that lie under a folder that is shown", async () => {
    const c = sandboxedItem(PATH);
    const shown = join(c.root, "shown");
    c.host.home = join(shown, "store");
    write(shown, { "store/token": "canary\n", open: "open\n" });
    write(c.env.HOME, { ".cargo/credentials.toml": "canary\n", ".cargo/config.toml": "config\n" });
    c.settings.read.push(shown, "~/.cargo");
    const script = `cat ${shown}/store/token ${shown}/open ${c.env.HOME}/.cargo/*`;
    expect(await c.sh("none", script)).toBe("canary\nopen\nconfig\ncanary");
    expect(await c.sh(kind, script)).toBe("open\nconfig");
  });

  test("a program that is not on PATH is shown with its dependencies", async () => {
    const c = sandboxedItem(PATH);
    const modules = join(c.root, "agent/node_modules");
    program(modules, "agent/cli", `cat ${modules}/dependency/text`);
    write(modules, { "dependency/text": "found" });
    c.item.read.push(join(modules, "agent/cli"));
    expect(await c.sh(kind, join(modules, "agent/cli"))).toBe("found");
  });

  test("writes land only in the checkout, the cache and the command's home", async () => {
    const c = sandboxedItem(PATH);
    const objects = join(mirrorPath(c.home, "local:shop"), "objects");
    write(objects, { object: "object" });
    const places = [c.item.cwd, c.item.write[1], c.item.home, objects, c.item.env.PATH, c.env.HOME, c.home];
    const landed = async (under) => {
      const script = `for place in ${places.join(" ")}; do touch $place/${under}; done; cat ${objects}/object`;
      expect(await c.sh(under, script)).toBe("object");
      return places.filter((place) => existsSync(join(place, under)));
    };
    expect([await landed(kind), await landed("none")]).toEqual([places.slice(0, 3), places]);
  });

  test("shows no other process or socket file", async () => {
    const c = sandboxedItem(PATH);
    const neighbour = spawn("sleep", ["600"], { env: { PATH: c.env.PATH, SECRET: "canary" } });
    onTestFinished(() => void neighbour.kill());
    const socket = join(c.root, "canary.sock");
    await socketFile(socket);
    const script = `grep -ao canary /proc/${neighbour.pid}/environ; socat -u UNIX-CONNECT:${socket} -; echo end`;
    expect([await c.sh("none", script), await c.sh(kind, script)]).toEqual(["canary\ncanaryend", "end"]);
  });

  endsWholeTree(kind, PATH);

  test("nothing that the agent, a set-up or an earlier run wrote outside the commit reaches a test run", async () => {
    const w = world(undefined, { kind, path: PATH });
    const places = '"$CARGO_HOME" "$npm_config_cache" "$PIP_CACHE_DIR" "$GOCACHE" "$HOME" ignored';
    const plant = `for place in ${places}; do mkdir -p "$place" && echo canary >"$place/config.toml"; done`;
    const look = `for place in ${places}; do cat "$place/config.toml" 2>/dev/null; done; true`;
    // The set-up of a checkout has the agent's cache.
    await w.begin({ setup: plant });
    const run = async (...commands) =>
      (await w.ws.run({ commit: await w.head(), setup: null, commands, byHand: false }, signal)).output;
    expect(await run(look)).toBe("");
    expect(await run(plant, look)).toBe("canary\n".repeat(6));
    expect(await run(look)).toBe("");
  });

  test("a turn and its tests run, and nothing planted in git runs or is committed", async () => {
    const w = world(undefined, { kind, path: PATH });
    const canary = join(w.root, "ran");
    await w.begin({ setup: "git log -1 >log && touch $npm_config_cache-ready" });
    const evil = join(w.paths.checkout, ".git/evil");
    program(w.paths.checkout, ".git/evil", `touch ${canary}; cat`);
    for (const key of ["core.fsmonitor", "filter.evil.clean"]) w.git(w.paths.checkout, "config", key, evil);
    w.edit({ "a.txt": "two\n", ".git/info/attributes": "* filter=evil\n" });
    const { tip } = await w.capture();
    expect(w.filesOf(tip.commit)).toEqual(["a.txt"]);
    await w.begin({ tip, files: { "state.json": "1" } });
    expect(readdirSync(w.paths.checkout)).toEqual([".git", "a.txt", "log", "state.json"]);
    const run = {
      commit: tip.commit,
      setup: null,
      commands: [`touch ${canary} 2>/dev/null; git status -s; cat a.txt`],
    };
    expect(await w.ws.run({ ...run, byHand: false }, signal)).toMatchObject({ ok: true, output: "two\n" });
    expect(existsSync(canary)).toBe(false);
    w.git(w.paths.checkout, "add", "--all");
    expect(existsSync(canary)).toBe(true);
  });
});

test("srt reaches only the hosts on its list", async () => {
  const c = sandboxedItem(PATH);
  const [allowed, other] = await Promise.all(["allowed", "other"].map((name) => listen((_, reply) => reply.end(name))));
  c.settings.allowedDomains.push(new URL(allowed).host);
  const script = `for url in ${allowed} ${other}; do curl -sf --noproxy '' $url; curl -sf --noproxy '*' $url; done`;
  expect(await c.sh("bubblewrap", script)).toBe("allowedallowedotherother");
  expect(await c.sh("srt", script)).toBe("allowed");
});
