import { once } from "node:events";
import { connect } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { describe, expect, test } from "vitest";
import { createCertificate } from "../../src/workspace/network/certificate.js";
import { relayAddress } from "../../src/workspace/network/network.js";
import { tokenLogin } from "../../src/workspace/registries/registry.js";
import { createShell } from "../../src/workspace/shell.js";
import { httpServer } from "../support/http-server.js";
import { until, write } from "../support/scratch.js";
import { sandboxedItem } from "./sandboxed-item.js";

const KEY = "made-up-model-key-0123456789";
const TOKEN = "made-up-registry-token-0123456789";

function restricted(settings = {}) {
  const item = sandboxedItem();
  Object.assign(item.settings, { network: "restricted", ...settings });
  return item;
}

/** The ways in which a program may go: as the variables say, through the proxy, by a tunnel, and directly. */
const everyWay = (url) =>
  ["", "--noproxy ''", "--noproxy '' --proxytunnel", "--noproxy '*'"].map((way) => `curl -sf ${way} ${url}`).join("; ");

test("only the listed host is reached, by any way, and each refused one is named with its entry", async () => {
  const [allowed, other] = await Promise.all(["allowed ", "other "].map((name) => httpServer(name)));
  const item = restricted({ allowedDomains: [allowed.host] });
  const child = item.sandbox("bubblewrap").spawn(item.spec(`${everyWay(allowed.url)}; ${everyWay(other.url)}`));
  expect(await text(child.stdout)).toBe("allowed ".repeat(4));
  expect(other.requests).toEqual([]);
  expect(child.network.takeRefused()).toEqual([{ host: "127.0.0.1", entry: other.host }]);

  expect(
    await item.sh("bubblewrap", "curl -s http://unlisted.invalid/; curl -sv https://unlisted.invalid 2>&1"),
  ).toMatch(/(adding unlisted\.invalid to sandbox\.allowedDomains[\s\S]*){2}/);
  item.settings.network = "open";
  expect(await item.sh("bubblewrap", `curl -s ${other.url}`)).toBe("other");
});

test("an install of many packages from an unlisted registry ends at once, and names the host", async () => {
  const item = restricted();
  const names = Array.from({ length: 40 }, (_, at) => `part-${at}`);
  const dependencies = Object.fromEntries(names.map((name) => [name, "1.0.0"]));
  const locked = (name) => [
    `node_modules/${name}`,
    { version: "1.0.0", resolved: `https://unlisted.invalid/${name}.tgz` },
  ];
  const packages = { "": { dependencies }, ...Object.fromEntries(names.map(locked)) };
  write(item.item.cwd, {
    "package.json": JSON.stringify({ dependencies }),
    "package-lock.json": JSON.stringify({ lockfileVersion: 3, packages }),
  });
  const options = { sandbox: item.sandbox("bubblewrap"), spec: item.item, output: join(item.root, "output.log") };
  const shell = createShell({ ...options, minutes: 2, isSetup: true });
  const { ok, output } = await shell(["npm ci --no-audit --no-update-notifier"], new AbortController().signal);
  expect(ok).toBe(false);
  expect(output).toContain("adding unlisted.invalid to sandbox.allowedDomains");
  expect(output).not.toContain("took longer");
});

test("a listed name that resolves to a private address is refused until that address is listed", async () => {
  const server = await httpServer("reached");
  const item = restricted({ allowedDomains: ["localhost"] });
  const script = `curl -s --noproxy '' http://localhost:${server.port}`;
  expect(await item.sh("bubblewrap", script)).toContain(
    `not a public one. The operator can allow it by adding ${server.host} to`,
  );
  expect(server.requests).toEqual([]);
  item.settings.allowedDomains.push(server.host);
  expect(await item.sh("bubblewrap", script)).toBe("reached");
});

test("a sandbox reaches its own server, and neither another sandbox nor the machine does", async () => {
  const item = restricted();
  const { port } = await httpServer("the machine's");
  const serve = `node -e 'http.createServer((_, reply) => reply.end("own")).listen(${port}, () => console.log("up"))'`;
  const first = item.sandbox("bubblewrap").spawn(item.spec(`${serve} & read -r _; curl -s 127.0.0.1:${port}`));
  await once(first.stdout, "data");
  expect(await item.sh("bubblewrap", everyWay(`127.0.0.1:${port}`))).toBe("");
  first.stdin.end("\n");
  expect(await text(first.stdout)).toBe("own");
});

describe("the relay", () => {
  /** `call` runs curl in one sandbox, against the relay, and gives what it printed. */
  function agentWith(model, { inAnyHeader = false, env = {} } = {}) {
    const item = restricted();
    Object.assign(item.env, env);
    const url = `${model.url}/v1`;
    const models = [{ url, keys: new Map([["stand-in", KEY]]), inAnyHeader }];
    const child = item.sandbox("bubblewrap").spawn({ ...item.spec("exec sh"), models });
    let printed = "";
    child.stdout.on("data", (chunk) => (printed += chunk));
    async function call(options, path = "/messages") {
      printed = "";
      child.stdin.write(`curl -sN --path-as-is ${options} '${relayAddress(url, 0)}${path}'; echo '<end>'\n`);
      await until(() => printed.endsWith("<end>\n"));
      return printed.slice(0, -"<end>\n".length);
    }
    return { child, call, printed: () => printed };
  }

  test("swaps in the key wherever the stand-in is, and refuses any other credential, path or time", async () => {
    const model = await httpServer("answer");
    const { child, call } = agentWith(model);
    const standIn = "-H 'x-api-key: stand-in'";

    expect(await call(`${standIn} -d question`)).toBe("answer");
    await call("-H 'authorization: Bearer stand-in' -H 'anthropic-version: stand-in' -H 'host: elsewhere.invalid'");
    await call("", "/models?key=stand-in&alt=sse");
    expect(model.requests).toMatchObject([
      { method: "POST", url: "/v1/messages", body: "question", headers: { "x-api-key": KEY } },
      { headers: { authorization: `Bearer ${KEY}`, "anthropic-version": "stand-in", host: model.host } },
      { url: `/v1/models?key=${KEY}&alt=sse` },
    ]);

    expect(await call("")).toContain("carry the stand-in");
    expect(await call("-H 'x-api-key: its-own'")).toContain("x-api-key holds another credential");
    expect(await call(`${standIn} -H 'authorization: Bearer its-own'`)).toContain("another credential");
    expect(await call(standIn, "/models?api_key=its-own")).toContain("another credential");
    for (const path of ["/../admin", "/..%2fadmin", "-admin"]) expect(await call(standIn, path)).toContain("under /v1");
    expect(await call(`${standIn} -X TRACE`)).toContain("only requests to the model");
    child.network.setRelayOpen(false);
    expect(await call(standIn)).toContain("only during a turn");
    expect(model.requests).toHaveLength(3);
    await child.kill();
  });

  test("streams the reply, hides a key that is quoted back, follows no redirect, and cuts a call when the turn ends", async () => {
    const elsewhere = await httpServer("elsewhere");
    const model = await httpServer(({ url, headers }, response) => {
      if (url.endsWith("moved")) response.writeHead(307, { location: elsewhere.url }).end();
      else response.writeHead(200, { "x-quoted": headers["x-mine"] }).write(`first ${headers["x-mine"]}\n`);
    });
    const { child, call, printed } = agentWith(model, { inAnyHeader: true });

    await call("-L -H 'x-mine: stand-in'", "/moved");
    expect(elsewhere.requests).toEqual([]);
    const streaming = call("-i -H 'x-mine: stand-in'");
    await until(() => printed().includes(`first ${"*".repeat(KEY.length)}\n`));
    child.network.setRelayOpen(false);
    expect(await streaming).not.toContain(KEY);
    expect(model.requests.map(({ headers }) => headers["x-mine"])).toEqual([KEY, KEY]);
    await child.kill();
  });

  test("chains to the operator's proxy, unless NO_PROXY names the host", async () => {
    const [model, proxy] = await Promise.all(["direct", "by proxy"].map((name) => httpServer(name)));
    const through = async (env) => {
      const { child, call } = agentWith(model, { env: { HTTP_PROXY: proxy.url, ...env } });
      return call("-H 'x-api-key: stand-in'").finally(child.kill);
    };
    expect([await through({}), await through({ NO_PROXY: "127.0.0.0/8" })]).toEqual(["by proxy", "direct"]);
    expect(proxy.requests).toMatchObject([{ url: `${model.url}/v1/messages`, headers: { "x-api-key": KEY } }]);
  });
});

test("allowed hosts are reached through the operator's proxy, whose password stays outside", async () => {
  const [site, proxy] = await Promise.all(["site", "plain "].map((name) => httpServer(name)));
  proxy.server.on("connect", (request, socket) => {
    proxy.requests.push(request);
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    socket.pipe(connect(site.port, "127.0.0.1")).pipe(socket);
  });
  const item = restricted({ allowedDomains: [site.host] });
  const address = `http://operator:made-up-password@${proxy.host}`;
  Object.assign(item.env, { HTTP_PROXY: address, HTTPS_PROXY: address });
  const script = `env | grep made-up; curl -s --noproxy '' ${site.url}; curl -s --noproxy '' --proxytunnel ${site.url}`;
  expect(await item.sh("bubblewrap", script)).toBe("plain site");
  const login = `Basic ${btoa("operator:made-up-password")}`;
  expect(proxy.requests.map(({ headers }) => headers["proxy-authorization"])).toEqual([login, login]);
});

test.each(["http", "https"])("a registry's token is added only to reads under its path, over %s", async (scheme) => {
  const tls = scheme === "https" ? await createCertificate(["127.0.0.1"], {}) : undefined;
  const elsewhere = await httpServer("elsewhere");
  const site = await httpServer(({ url }, response) => {
    const location = { "/npm/away": elsewhere.url, "/npm/up": "/api/user" }[url];
    response.writeHead(location ? 302 : 200, location && { location }).end();
  }, tls);
  const registries = [{ kind: "npm", url: `${site.url}/npm`, ...tokenLogin("npm", TOKEN) }];
  const item = restricted({ registries, allowedDomains: [elsewhere.host] });
  write(item.root, { "site.pem": tls?.cert ?? "" });
  item.env.NODE_EXTRA_CA_CERTS = join(item.root, "site.pem");
  const script = `
    get() { curl -sSL --path-as-is "$@" >/dev/null; }
    get ${site.url}/npm/@acme%2fcart -H 'sudo: admin'; get --noproxy '' ${site.url}/npm/proxied
    node -e 'fetch("${site.url}/npm/by-node")'
    get ${site.url}/npm/away; get ${site.url}/npm/up
    get -X PUT -d stolen ${site.url}/npm/cart; get ${site.url}/npm-other; get ${site.url}/npm/../api/user; get ${site.url}/npm/%2e%2e%2fapi
    grep -rsl ${TOKEN.replace("m", "[m]")} /proc/[0-9]*/environ /proc/[0-9]*/cmdline ~ /tmp; echo end`;

  const daemon = await item.daemon("bubblewrap", script);
  expect(await text(daemon.stdout)).toBe("end\n");
  expect(site.requests.map(({ method, url, headers }) => [method, url, headers.authorization, headers.sudo])).toEqual(
    ["@acme%2fcart", "proxied", "by-node", "away", "up"].map((path) => [
      "GET",
      `/npm/${path}`,
      `Bearer ${TOKEN}`,
      undefined,
    ]),
  );
  expect(elsewhere.requests.map(({ headers }) => headers.authorization)).toEqual([undefined]);
});

test("on an open network only a set-up of the base is given a registry's token", async () => {
  const item = sandboxedItem();
  item.settings.registries = [{ kind: "npm", url: "https://registry.invalid/npm", ...tokenLogin("npm", TOKEN) }];
  const sees = async (more) => {
    const child = item.sandbox("bubblewrap").spawn({ ...item.spec("env; cat ~/.npmrc"), ...more });
    return (await text(child.stdout)).includes(TOKEN);
  };
  expect([await sees({ isBaseSetup: true }), await sees({})]).toEqual([true, false]);
  item.settings.network = "restricted";
  expect(await sees({ isBaseSetup: true })).toBe(false);
});
