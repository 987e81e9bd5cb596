import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { asset } from "../../src/assets.js";
import { COMMANDS } from "../../src/cli/table.js";
import { shippedLoops } from "../../src/config/loops/shipped.js";
import { hookOf } from "../../src/process/loop.js";
import { outline, sectionKey } from "../../src/reading/artifact.js";

const read = (path) => readFileSync(asset(path), "utf8");
const commands = readdirSync(asset("commands")).map((file) => file.replace(/\.md$/, ""));
const templates = readdirSync(asset("templates"));
const nodes = shippedLoops()
  .filter((loop) => loop.nodes.some(({ command }) => command))
  .flatMap((loop) =>
    loop.nodes.filter((node) => node.actor === "agent" && !node.terminal).map((node) => [loop, node.id, node]),
  );

function partsOf(command) {
  const [, front, body, byHand] = /^---\n(.*?)\n---\n(.*?)(## By hand.*)?$/s.exec(read(`commands/${command}.md`));
  return { front: parse(front), body, byHand };
}

it("has a brief for each agent node, and three commands more", () => {
  const briefs = new Set(nodes.map(([, , node]) => node.command));
  expect(commands.toSorted()).toEqual([...briefs, "work-on", "work-status", "finish-tasks"].toSorted());
});

describe.each(nodes)("%s, %s", (_, id, node) => {
  it("has a short brief that names all that its gate reads, in templates that have those headings", () => {
    const { body, byHand } = partsOf(node.command);
    expect(Buffer.byteLength(body)).toBeLessThanOrEqual(1500);
    expect(body).not.toContain("CLAUDE_PLUGIN_ROOT");
    expect(body + byHand).toContain(`\`${id}\``);
    expect(byHand).toContain("the-loop graph complete");

    const gate = hookOf(node, "validate-artifacts")?.with;
    if (!gate) return;
    const headings = [...(gate.sections ?? []), ...(gate.adds ?? []), ...(gate.headings ?? [])];
    for (const heading of headings) expect(body).toContain(`**${heading}**`);
    if (gate.locked) expect(body).toContain("`status: approved`");
    for (const file of gate.file ? [gate.file] : node.produces) {
      expect(body).toContain(`\`${file}\``);
      const keys = outline(read(`templates/${file}`)).sections.map((section) => section.key);
      expect(keys).toEqual(expect.arrayContaining(headings.map(sectionKey)));
    }
  });
});

it.each(templates)("an untouched %s is short, and holds nothing that a gate would count", (file) => {
  const text = read(`templates/${file}`);
  const { status, sections, boxes, terms } = outline(text);
  expect(Buffer.byteLength(text)).toBeLessThanOrEqual(900);
  expect(status).toBe(file === "execution-log.md" ? null : "draft");
  expect([sections.filter((section) => section.filled), boxes, terms]).toEqual([[], 0, []]);
});

it.each(commands)("%s is a documented slash command that calls only what exists", (command) => {
  const text = read(`commands/${command}.md`);
  expect(partsOf(command).front).toEqual({ description: expect.any(String), "argument-hint": expect.any(String) });
  expect(text).toContain("$ARGUMENTS");
  expect(text).toContain("<!-- the-loop:agent-comment -->");
  expect(read("docs/plugin.md")).toContain(`\`/the-loop:${command}\``);
  for (const [, file] of text.matchAll(/\}\/templates\/([\w.-]+)/g)) expect(templates).toContain(file);
  const entries = Object.values(COMMANDS).flat();
  for (const [, words, rest] of text.matchAll(/`the-loop ((?:graph )?\w+)([^`]*)`/g)) {
    const flags = entries.find(({ usage }) => `${usage} `.startsWith(`${words} `))?.flags;
    expect(flags?.map((flag) => flag.flags.split(" ")[0])).toEqual(
      expect.arrayContaining(rest.match(/--[\w-]+/g) ?? []),
    );
  }
});

it("is its own marketplace, at the package's version", () => {
  const { name, version, files } = JSON.parse(read("package.json"));
  expect(JSON.parse(read(".claude-plugin/plugin.json"))).toMatchObject({ name, version });
  expect(JSON.parse(read(".claude-plugin/marketplace.json"))).toMatchObject({
    name,
    owner: { name: expect.any(String) },
    plugins: [{ name, source: "./" }],
  });
  expect(files).toEqual(expect.arrayContaining([".claude-plugin", "commands", "templates", "schemas"]));
});
