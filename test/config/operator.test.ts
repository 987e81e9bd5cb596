import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { homeOf, loadConfig, parseOperatorConfig, secretEnvNames } from "../../src/config/operator.js";
import { scratch, write } from "../support/scratch.js";

const parse = (text) => parseOperatorConfig(text, "c.yaml");

function refusal(text) {
  try {
    parse(text);
  } catch (error) {
    expect(error.kind).toBe("misuse");
    return error.message;
  }
  throw new Error("The config was accepted");
}

describe("finding the file", () => {
  it("needs none", () => {
    const { env, home } = scratch();
    const { config, file } = loadConfig(env);
    expect(file).toBe(join(home, "cli-config.yaml"));
    expect(config).toMatchObject({
      repos: [],
      trackers: { github: { url: "https://api.github.com" }, gitea: { url: null, tokenEnv: "GITEA_TOKEN" } },
      service: { host: "127.0.0.1", port: 4114 },
      routing: { authorizedUsers: [], control: { keywords: { do: "the-loop do" } }, graph: { enabled: true } },
      agents: { default: "claude", critic: null, maxConcurrent: 4 },
      sandbox: { kind: "bubblewrap", allowedDomains: [] },
    });
  });

  it("prefers the flag to the variable, and the variable to the home", () => {
    const { env, root, home } = scratch();
    write(root, { "flag.yaml": "service: {port: 1}", "variable.yaml": "service: {port: 2}" });
    write(home, { "cli-config.yaml": "service: {port: 3}" });
    const named = { ...env, THE_LOOP_CLI_CONFIG: join(root, "variable.yaml") };
    const loaded = [loadConfig(named, join(root, "flag.yaml")), loadConfig(named), loadConfig(env)];
    expect(loaded.map(({ config }) => config.service.port)).toEqual([1, 2, 3]);
  });

  it("refuses a named file that is missing or is a folder", () => {
    const { env, root } = scratch();
    expect(() => loadConfig(env, join(root, "no.yaml"))).toThrow(/no config file at .*no\.yaml\. Correct --config/);
    expect(() => loadConfig({ ...env, THE_LOOP_CLI_CONFIG: join(root, "no") })).toThrow("THE_LOOP_CLI_CONFIG");
    expect(() => loadConfig(env, root)).toThrow("must be a file that you can read");
  });

  it("makes paths absolute, from the home folder and from the file", () => {
    const { env, home } = scratch();
    write(home, {
      "cli-config.yaml": "sandbox: {read: [~/sdk]}\ntrackers: {github: {app: {id: 7, privateKeyFile: a.pem}}}",
    });
    const { config } = loadConfig(env);
    expect(config.sandbox.read).toEqual([join(env.HOME, "sdk")]);
    expect(config.trackers.github.app.privateKeyFile).toBe(join(home, "a.pem"));
    expect(homeOf({ HOME: "/home/alice" })).toBe("/home/alice/.the-loop");
    expect(homeOf({ THE_LOOP_HOME: "here" })).toBe(join(process.cwd(), "here"));
  });
});

describe("reading it", () => {
  it("reads a file saved on Windows as any other", () => {
    const text = "repos:\n  - github:acme/shop\nlimits:\n  idleMinutes: 0.5\n";
    expect(parse(`\uFEFF${text.replaceAll("\n", "\r\n")}`)).toEqual(parse(text));
    expect(parse(text).limits.idleMinutes).toBe(0.5);
  });

  it("takes a section whose lines are commented out as unset", () => {
    expect(parse("agents:\n  # default: codex\nprotectedPaths:\nrouting:\n  control:\n")).toEqual(parse(""));
  });

  it("follows anchors and merge keys", () => {
    const { define } = parse("agents:\n  define:\n    a: &a {preset: codex}\n    b: {<<: *a, model: big}").agents;
    expect(define.b).toEqual({ preset: "codex", model: "big" });
  });

  it("lets several commands be switched off", () => {
    expect(parse("routing: {control: {keywords: {do: '', stop: ''}}}").routing.control.keywords.stop).toBe("");
  });

  it("lists every variable that holds a secret of the daemon's", () => {
    const config = parse(
      "trackers: {gitea: {tokenEnv: TEA}}\ndatabase: {urlEnv: DB}\nnotifications: {webhookUrlEnv: HOOK}",
    );
    const names = ["TEA", "DB", "HOOK", "GITHUB_TOKEN", "GH_TOKEN", "THE_LOOP_WEBHOOK_SECRET"];
    expect(secretEnvNames(config)).toEqual(expect.arrayContaining(names));
  });
});

describe("refusing it", () => {
  it.each([
    [
      "\nrouting:\n  authorisedUsers: [a]",
      "c.yaml:3: routing.authorisedUsers is not a key. Did you mean routing.authorizedUsers?",
    ],
    ["authorizedUsers: [a]", "Did you mean routing.authorizedUsers?"],
    [
      "agents:\n  define:\n    a:\n      modle: x",
      "c.yaml:4: agents.define.a.modle is not a key. Did you mean agents.define.a.model?",
    ],
    ["trackers: {github: {token: x}}", "Did you mean trackers.github.tokenEnv?"],
    ["service:\n  port: high", "c.yaml:2: service.port must be a number"],
    ['limits: {memoryMb: "4096"}', "limits.memoryMb must be a number, with no quotes"],
    ["service:\n  port:", "c.yaml:2: service.port has no value"],
    ["webhooks: {enabled: yes}", "must be true or false"],
    ["limits: {turnMinutes: 99999999}", "must be at most 10080"],
    ["polling: {intervalSeconds: 0}", "must be more than 0"],
    ["sandbox: {kind: docker}", "must be one of bubblewrap, srt, none"],
    ["repos:\n  - github:a/b\n  - acme/shop", "c.yaml:3: repos[1] must be written github:owner/name"],
    ["repos: [github:a/b, github:A/b]", "a second time"],
    ["repos: [gitea:a/b]", "set trackers.gitea.url"],
    ["trackers:\n  github:\n    app: {id: 1}", "c.yaml:3: trackers.github.app.privateKeyFile is missing"],
    ["trackers: {gitea: {url: git.example.com}}", "begins with https://"],
    [
      "agents:\n  critic: codx",
      "c.yaml:2: agents.critic names codx, which is no preset and is not under agents.define. Did you mean codex?",
    ],
    ["agents: {stages: {design: careful}}", "agents.stages.design names careful"],
    ["agents: {stages: {desing: codex}}", "agents.stages.desing is not a stage. Did you mean design?"],
    ["agents: {define: {mine: {model: big}}}", "needs a preset or a command"],
    ["routing: {control: {keywords: {stop: The-Loop  do}}}", "stop is also the keyword of do"],
    ["routing: {control: {keywords: {execute: '', stop: the-loop execute}}}", "also the keyword of execute"],
    [
      "repos: [github:a/b, gitea:a/b]\ntrackers: {gitea: {url: 'http://x'}}\nrouting: {authorizedUsers: [alice]}",
      "Write github:alice or gitea:alice",
    ],
    ["routing:\n  authorizedUsers:\n    - alice, bob", "must be one login"],
    ["sandbox: {passEnv: [GH_TOKEN]}", "would hand GH_TOKEN to the agent"],
    ["repos: []\n\nrepos: []", "c.yaml:3: repos is set twice"],
    ["service:\n\tport: 1", "c.yaml:2: this is not valid YAML"],
    ["protectedPaths:\n  - **/secrets", "c.yaml:2: a value that begins with * needs quotes"],
    ["repos: []\n---\nrepos: []", "a second YAML document"],
    ["- repos", "the file must be a set of `key: value` lines"],
    ["r\0e\0p\0", "Save it as UTF-8"],
  ])("%j", (text, said) => expect(refusal(text)).toContain(said));

  it.each([
    "trackers: {github: {tokenEnv: ghp_MadeUp0MadeUp0MadeUp0MadeUp0}}",
    "notifications: {slackWebhookUrlEnv: 'https://example.com/MadeUp0'}",
    "sandbox: {passEnv: [KEY=MadeUp0]}",
    "trackers: {gitea: {url: 'https://bot:MadeUp0@example.com'}}",
  ])("does not repeat the secret in %s", (text) => {
    expect(refusal(text)).toMatch(/variable/);
    expect(refusal(text)).not.toContain("MadeUp0");
  });

  it("names the limit on size", () => expect(refusal(`# ${"x".repeat(1024 * 1024)}`)).toContain("1 MB"));

  it("does not expand aliases without end", () => {
    const levels = Array.from({ length: 10 }, (_, n) => `a${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]`);
    expect(refusal(["a0: &a0 [x]", ...levels].join("\n"))).toContain("Write its aliases out in full");
    expect(refusal(`a: &a x\nb: [${"*a,".repeat(101)}]`)).toContain("c.yaml:2: the limit is 100 aliases");
  });
});
