import { readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { check, checkAll } from "../../src/config/check.js";
import { scratch, write } from "../support/scratch.js";
import { LOCAL, story } from "../support/walk.js";
import { ARTIFACTS, at, DIR, doc } from "../support/walk-work.js";

const STATE = at("graph-state.json");
const finished = story({ ref: LOCAL }).start("brainstorming").approveUntil("complete").pushedFiles;
const atFirstGate = story().start().pushedFiles;
const skip = { via: "selection", token: "security-review", by: "@eve", reason: "", at: "2030-01-01T00:00:00Z" };

/** A folder with these files, less those set to null. It is no git repository, and has no config. */
function folder(files) {
  const dir = join(scratch().root, "shop");
  write(dir, Object.fromEntries(Object.entries(files).filter(([, text]) => text !== null)));
  return dir;
}

function checked(files, options = {}) {
  const report = check({ dir: folder(files), item: "1", ...options });
  return { ...report, of: Object.fromEntries(report.nodes.map((node) => [node.node, node])) };
}

function forged(files, forge) {
  const record = JSON.parse(files[STATE]);
  forge(record);
  return { ...files, [STATE]: JSON.stringify(record) };
}

describe.each([false, true])("with recompute %s", (recompute) => {
  test("a finished walk is ok, and a skipped node is never a pass", () => {
    const report = checked(finished, { recompute });
    expect(report).toMatchObject({
      workItem: "issue-1",
      loop: "pdlc-work-item-loop",
      currentNode: "complete",
      ok: true,
    });
    expect(report.nodes.filter(({ status }) => status !== "pass").map(({ node }) => node)).toEqual([
      "brainstorming",
      "design-critic-review",
    ]);
    expect(report.of.brainstorming).toEqual({
      ...{ node: "brainstorming", status: "skip", outcome: "skipped", forced: false, attempts: 0 },
      messages: ["skipped by declaration of @alice (via selection, token brainstorming)"],
    });
  });

  test("an open gate waits", () => {
    const report = checked(atFirstGate, { recompute });
    expect(report).toMatchObject({ ok: false, parked: { node: "requirements-approval" } });
    expect(report.of["requirements-approval"].status).toBe("wait");
  });

  test("a forged skip on a protected node is inert, and warned about", () => {
    const files = forged(finished, (record) => {
      record.skips["security-review"] = skip;
      record.nodes["security-review"].outcome = "skipped";
    });
    const report = checked(files, { recompute });
    expect(report.ok).toBe(false);
    expect(report.of["security-review"].status).toBe("block");
    expect(report.of["security-review"].messages.join()).toMatch(/warning.*@eve/);
  });

  test("a forged skip on a skippable node is believed", () => {
    const files = forged({ ...finished, [at("design.md")]: null }, (record) =>
      Object.assign(record.skips, { design: skip }),
    );
    expect(checked(files, { recompute })).toMatchObject({ ok: true, of: { design: { status: "skip" } } });
  });

  test("a pointer that was moved past a gate with no answer is not ok", () => {
    const files = forged(finished, (record) =>
      Object.assign(record.nodes["human-approval"], { outcome: "changes-requested" }),
    );
    expect(checked(files, { recompute })).toMatchObject({ ok: false, of: { "human-approval": { status: "block" } } });
  });

  test("the outcome of a chain with nothing to judge does not stand in for a person's answer", () => {
    const files = forged(finished, (record) => Object.assign(record.nodes["human-approval"], { outcome: "skip" }));
    expect(checked(files, { recompute }).ok).toBe(false);
  });
});

test("the record is reported, and only recompute sees that an earlier file has gone bad", () => {
  const files = { ...finished, [at("design.md")]: doc(["Architecture"], "draft") };
  expect(checked(files).ok).toBe(true);
  const { ok, of } = checked(files, { recompute: true });
  expect([ok, of.design.status, of["design-approval"].status]).toEqual([false, "block", "pass"]);
  expect(of.design.messages).toHaveLength(3);
});

test("the current node is judged, and recompute judges later ones without counting them against ok", () => {
  const files = forged(atFirstGate, (record) => Object.assign(record, { currentNode: "requirements-definition" }));
  expect(checked(files)).toMatchObject({ ok: true, of: { design: { status: "pending" } } });
  expect(checked(files, { recompute: true })).toMatchObject({ ok: true, of: { design: { status: "block" } } });
  expect(checked({ ...files, [at("requirements.md")]: doc([]) }).ok).toBe(false);
});

test("with no state file the pointer is the furthest node whose own file exists", () => {
  const report = checked({ ...atFirstGate, [STATE]: null, [at("design.md")]: doc(ARTIFACTS.design[1]) });
  expect(report).toMatchObject({ currentNode: "design", of: { design: { status: "pass" } } });
  expect(report.of["requirements-approval"].status).not.toBe("pass");
});

test("a missing key takes its default, and unknown ones are tolerated", () => {
  const report = checked({
    [STATE]: '{"currentNode": "phase-selection", "session": {"id": 1}, "completions": {"a": 1}, "x": 1}',
  });
  expect(report).toMatchObject({ loop: "pdlc-work-item-loop", currentNode: "phase-selection", parked: null });
});

test("files with CRLF and a byte order mark read the same", () => {
  const saved = Object.entries(finished).map(([path, text]) => [path, `\uFEFF${text.replaceAll("\n", "\r\n")}`]);
  expect(checked(Object.fromEntries(saved), { recompute: true })).toEqual(checked(finished, { recompute: true }));
});

test.each(["pdlc-pr-loop", "my-loop"])("the loop %s in an item's file gives the default one and a warning", (loop) => {
  const report = checked(forged(finished, (record) => Object.assign(record, { loop })));
  expect(report.loop).toBe("pdlc-work-item-loop");
  expect(report.nodes.flatMap(({ messages }) => messages).join()).toMatch(new RegExp(`warning.*${loop}`));
});

test.each([
  "<<<<<<< HEAD",
  "[]",
  '{"version": 2}',
  '{"nodes": []}',
  '{"skips": {"design": 1}}',
  '{"currentNode": "nowhere"}',
])("the state file %s gets an error with the fix", (text) =>
  expect(() => checked({ [STATE]: text })).toThrow(/docs\/specs\/issue-1.*from git/s),
);

test("an artifact that links out of the repository is not read", () => {
  const dir = folder({ ...finished, [at("design.md")]: null, "../outside.md": finished[at("design.md")] });
  symlinkSync(join(dir, "../outside.md"), join(dir, at("design.md")));
  expect(check({ dir, item: "1", recompute: true }).ok).toBe(false);
});

test("an item is named in any of its ways, from any folder, and nothing is written", () => {
  const dir = folder(finished);
  const before = readdirSync(dir, { recursive: true });
  for (const item of ["issue-1", "#1", "github:acme/shop#1", "https://github.com/acme/shop/issues/1", undefined])
    expect(check({ dir: join(dir, DIR), item }).currentNode).toBe("complete");
  expect(() => check({ dir, item: "2" })).toThrow(/no docs\/specs\/issue-2/);
  expect(readdirSync(dir, { recursive: true })).toEqual(before);
});

test("the repository's specDir is followed", () => {
  const files = {
    ".the-loop/harness-config.yaml": "workflow: { specDir: plans }",
    "plans/issue-1/graph-state.json": finished[STATE],
  };
  expect(checked(files).currentNode).toBe("complete");
});

test("all items are checked, each followed by its inner loops", () => {
  const dir = folder({
    ...finished,
    [at("pr-loops/pr-7/graph-state.json")]: '{"currentNode": "implementation"}',
    "docs/specs/issue-12/graph-state.json": story().say("the-loop do").pushedFiles[STATE],
  });
  expect(checkAll({ dir }).map(({ workItem, loop, ok }) => `${workItem} ${loop} ${ok}`)).toEqual([
    "issue-1 pdlc-work-item-loop true",
    "issue-1 pdlc-pr-loop false",
    "issue-12 pdlc-adhoc-loop false",
  ]);
  expect(check({ dir, item: "1", pr: 7 }).currentNode).toBe("implementation");
});

test("an item is found by its key, and a folder that only looks like one is passed over", () => {
  const moved = Object.entries(finished).map(([path, text]) => [path.replace("issue-1", "SHOP-12"), text]);
  const dir = folder({ ...Object.fromEntries(moved), "docs/specs/RFC-1/notes.md": "" });
  for (const item of ["SHOP-12", "jira:SHOP-12", "https://acme.example/browse/SHOP-12", undefined])
    expect(check({ dir, item })).toMatchObject({ workItem: "SHOP-12", ok: true });
  expect(checkAll({ dir })).toHaveLength(1);
  expect(() => check({ dir, item: "gitlab:acme/shop!7" })).toThrow("no docs/specs/pr-7");
});
