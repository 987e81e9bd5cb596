import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { installed } from "./forge/install.js";
import { write } from "./scratch.js";

/** Larger ones are programs for one platform. */
const LARGEST_KB = 5000;
const PNPM = "pnpm@10.18.3";

const kilobytesOf = (folder) => Number.parseInt(execFileSync("du", ["-sk", folder], { encoding: "utf8" }), 10);

/** Gives the folder to put on PATH. */
export async function installPnpm() {
  const folder = await installed(PNPM.replace("@", "-"), (prefix) => ["npm", "install", "--prefix", prefix, PNPM]);
  return join(folder, "node_modules", ".bin");
}

/** Real packages: the first `count` that this project has installed, each with no dependencies or scripts. */
function pack(count: number, folder: string) {
  const packed = new Map();
  for (const path of Object.keys(JSON.parse(readFileSync("package-lock.json", "utf8")).packages)) {
    if (packed.size === count) break;
    if (!path || !existsSync(path) || kilobytesOf(path) > LARGEST_KB) continue;
    const { main, bin } = JSON.parse(readFileSync(`${path}/package.json`, "utf8"));
    const manifest = { name: `package-${packed.size}`, version: "1.0.0", main, bin };
    write(folder, { manifest: JSON.stringify(manifest) });
    const names = ["--transform=s,^\\.,package,", "--transform=s,^manifest$,package/package.json,"];
    const leftOut = ["--exclude=./node_modules", "--exclude=./package.json", "--hard-dereference"];
    const tar = ["-cz", ...names, ...leftOut, "-C", path, ".", "-C", folder, "manifest"];
    packed.set(manifest.name, { manifest, tarball: execFileSync("tar", tar, { maxBuffer: 2 ** 26 }) });
  }
  return packed;
}

/** An npm registry on loopback. `requests` lists the paths that were asked for, and `npmrc` points a project at it. */
export async function startRegistry(count: number, folder: string) {
  const packed = pack(count, folder);
  const requests = [];
  const server = createServer((request, response) => {
    const [, name, file] = request.url.split("/");
    requests.push(request.url);
    if (!packed.has(name)) return response.writeHead(404).end();
    const { manifest, tarball } = packed.get(name);
    if (file) return response.end(tarball);
    const integrity = `sha512-${createHash("sha512").update(tarball).digest("base64")}`;
    const versions = { "1.0.0": { ...manifest, dist: { tarball: `${url}/${name}/-/${name}-1.0.0.tgz`, integrity } } };
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify({ name, "dist-tags": { latest: "1.0.0" }, versions }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}`;
  const npmrc = `registry=${url}\naudit=false\nfund=false\nupdate-notifier=false\n`;
  return { url, npmrc, names: [...packed.keys()], requests, close: () => server.close().closeAllConnections() };
}
