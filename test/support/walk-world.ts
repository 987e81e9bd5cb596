import { loadTemplate } from "../../src/config/loops/files.js";
import { describingNode } from "../../src/process/description.js";
import { matchesList } from "../../src/process/globs.js";
import { nodeOf } from "../../src/process/loop.js";
import { contextBlock } from "../../src/process/words/context.js";
import { quotesOf, quoteText } from "../../src/process/words/people.js";
import { prompt } from "../../src/process/words/prompt.js";
import { appendToSection, outline } from "../../src/reading/artifact.js";
import { accountsAmong } from "../../src/reading/authors.js";
import { history } from "./walk-git.js";
import { testedByExitCode } from "./walk-tests.js";
import { goodWork } from "./walk-work.js";

export const PULL = 7;

/** Answers effects from memory. Tests fail while a file holds "BUG", and a repository's checks while one holds "LINT". */
export function world({ rules, config, files, dir, state, now }) {
  const git = history();
  const base = git.commit(null, files);
  const seen = {
    remote: null,
    comments: [],
    /** In inline threads. */
    replies: [],
    turns: [],
    runs: [],
    labels: [],
    pulls: [],
    /** By commit. */
    statuses: {},
    notifications: [],
    acknowledged: [],
    /** The types of the effects that were carried out. */
    done: [],
    /** By node: what the agent does in its next turns there, in place of good work. */
    script: {},
    /** Files in the checkout that no commit holds. */
    unsaved: {},
    lastId: 100,
  };
  const pull = (change = {}) => ({
    ...{ number: PULL, url: "https://example.com/pull", state: "open", draft: false, mergedBy: null },
    ...{ head: seen.remote, branch: "the-loop/issue-1", base: "main", fork: null, ...change },
  });

  function laid(tip, { stateFile, logEntries }) {
    const tree = { ...git.files(tip.commit), ...(stateFile && { [`${dir}/graph-state.json`]: stateFile }) };
    for (const { files, section, text, create } of logEntries) {
      const name = files.find((file) => tree[`${dir}/${file}`]) ?? (create && "execution-log.md");
      if (name) tree[`${dir}/${name}`] = appendToSection(tree[`${dir}/${name}`] ?? loadTemplate(name), section, text);
    }
    return tree;
  }

  function promptFor({ node: id, messages, fresh, agent }, tree) {
    const { arming } = state();
    const { conversations } = state().agent;
    const loop = arming.loop;
    const node = loop && nodeOf(loop, id);
    const at = loop && {
      ...{ loop, node, context: contextBlock(rules, state()) },

      template: node.produces[0] && !tree[`${dir}/${node.produces[0]}`] ? node.template : null,
    };
    const isNew = fresh || !conversations[agent];
    const said = quotesOf(state(), messages, isNew ? "" : null, [])
      .map((quote) => quoteText(quote))
      .join("\n\n");
    const repository = isNew ? { instructions: config.instructions, protectedPaths: [".github/workflows/**"] } : null;
    const describing =
      describingNode(state())?.id === id ? { template: null, isDescribed: false, current: null } : null;
    return prompt({ state: state(), at, messages, conflicts: null, since: null, repository, said, describing });
  }

  /** A reviewer's script is under `<node>/<name>`, and finds nothing by default. */
  function panel({ node, seats }) {
    const turns = seats.map(({ name: reviewer, agent }) => {
      seen.turns.push({ node: `${node}/${reviewer}`, agent, fresh: true });
      const { fault, findings = fault ? undefined : [] } = seen.script[`${node}/${reviewer}`]?.shift() ?? {};
      const usage = { inputTokens: 10, outputTokens: 1, usd: 0.01 };
      return { type: "reviewed", node, reviewer, agent, usage, fault, findings };
    });
    return [...turns, { type: "panel-ended", fault: turns.find(({ fault }) => fault)?.fault ?? null }];
  }

  const answers = {
    place() {
      const { arming } = state();
      const { tip, hasWork: changed } = state().branch;
      const place = { branch: "the-loop/issue-1", fork: null, base: "main", baseCommit: base, config, dir };
      return {
        ...{ type: "placed", tip: changed ? tip : { commit: base }, kept: changed, warnings: [] },
        ...{ pushed: seen.remote, pull: state().pullRequest.current },
        branchInfo: { ...place, specOffBranch: false, isOthersPull: false, byHand: arming.mode === "by-hand" },
      };
    },
    turn(effect) {
      if (effect.seats) return panel(effect);
      const { node, agent, fresh, tip } = effect;
      const before = laid(tip, effect.bookkeeping);
      seen.turns.push({ node, agent, fresh, prompt: promptFor(effect, before) });
      const good = state().gate ? {} : goodWork(node, before, `turn ${seen.turns.length}`, dir);
      const script = seen.script[node]?.shift() ?? {};
      const { write = good, also, say = `Finished ${node}.`, refused = [], fault, usd = 0.01 } = script;
      const usage = { inputTokens: 10, outputTokens: 1, usd };
      const turned = {
        type: "turned",
        node,
        agent,
        usage,
        lost: false,
        merged: null,
        conversation: fresh ? null : "c",
      };
      if (fault) return { ...turned, fault };
      const edits = { ...write, ...also };
      const changed = git.diff(before, git.apply(before, edits));
      const commit = changed.length > 0 ? git.commit(tip.commit, { ...before, ...edits }) : tip.commit;
      const findings = script.findings === null ? undefined : (script.findings ?? []);
      return { ...turned, report: say, findings, work: { tip: { commit }, changed, refused, unresolved: [] } };
    },
    inspect({ tip, files, since }) {
      const read = ({ commit }, name) => git.files(commit)[`${dir}/${name}`];
      const outlineOf = (name) =>
        read(tip, name) === undefined ? null : outline(read(tip, name), since ? read(since, name) : undefined);
      const outlines = Object.fromEntries(files.map((name) => [name, outlineOf(name)]));
      return { type: "inspected", inspection: { outlines, code: git.digest(tip.commit, dir) } };
    },
    approvers({ by }) {
      const named = accountsAmong(by ?? rules.authorizedUsers, "github");
      const accounts = accountsAmong(rules.authorizedUsers, "github").filter((account) => named.includes(account));
      return { type: "approvers", approvers: { groups: [{ name: "the gate's list", accounts }], samePerson: [] } };
    },
    match({ from, to, globs }) {
      const paths = git.diff(git.files(from), git.files(to));
      return { type: "matched", touched: Object.keys(globs).filter((id) => paths.some(matchesList(globs[id]))) };
    },
    run({ purpose, commit, commands }) {
      seen.runs.push(purpose);
      const on = (id) => {
        const fault = Object.values(git.files(id)).find((text) => text.includes(purpose === "checks" ? "LINT" : "BUG"));
        return { ok: !fault, command: commands.at(-1), output: fault ?? "ok" };
      };
      if (purpose === "checks") return { type: "ran", purpose, commit, run: on(commit) };
      return testedByExitCode(commit, on(commit), on(base).ok);
    },
    record({ tip, bookkeeping, show }) {
      const commit = git.commit(tip.commit, laid(tip, bookkeeping));
      const tree = git.files(commit);
      const paths = (show?.files ?? []).map((name) => `${dir}/${name}`).filter((path) => tree[path]);
      const shown = show && {
        changes: git.diff(files, tree).map((path) => ({ path, added: 1, removed: 0 })),
        moreChanges: 0,
        files: paths.map((path) => ({
          path,
          url: `https://example.com/${path}`,
          text: show.inFull ? tree[path] : null,
        })),
      };
      return { type: "recorded", tip: { commit }, shown, changed: [] };
    },
    save() {
      const from = state().branch.tip.commit;
      const commit = git.commit(from, seen.unsaved);
      seen.unsaved = {};
      return { type: "saved", tip: { commit }, changed: git.diff(git.files(from), git.files(commit)), config: null };
    },
    sync() {
      const { remote } = seen;
      const ours = state().branch.tip.commit;
      const isAhead = !remote || git.holds(ours, remote);
      const commit = isAhead ? ours : git.holds(remote, ours) ? remote : git.commit(ours, git.files(remote), remote);
      const changed = git.diff(git.files(ours), git.files(commit));
      return { type: "synced", remote, tip: { commit }, changed, conflict: false };
    },
    squash() {
      const [from, to] = [state().branch.pushed ?? base, state().branch.tip.commit];
      const changes = git.diff(git.files(from), git.files(to)).map((path) => [path, git.files(to)[path] ?? null]);
      return { type: "squashed", tip: { commit: git.commit(from, Object.fromEntries(changes)) } };
    },
    push({ commit, branch }) {
      const moved = seen.remote && !git.holds(commit, seen.remote);
      if (!moved) seen.remote = commit;
      return { type: "pushed", commit, branch, outcome: moved ? "moved" : "pushed" };
    },
    pull(effect) {
      seen.pulls.push(effect);
      return { type: "pull-opened", pull: pull({ draft: effect.draft }) };
    },
    post({ thread, body }) {
      const comment = { id: String(++seen.lastId), thread, body, at: now(), editedAt: null, remote: seen.remote };
      seen.comments.push(comment);
      return { type: "posted", id: comment.id, at: comment.at, author: "loop-bot" };
    },
    "read-checklist"({ id }) {
      const { body = null, editedAt = null } = seen.comments.find((comment) => comment.id === id) ?? {};
      return { type: "checklist", body, editedAt };
    },
    reply: ({ discussion, body }) => void seen.replies.push({ discussion, body }),
    status: () => ({ type: "posted", id: "1", at: now() }),
    "commit-status": ({ commit, state }) => void Object.assign(seen.statuses, { [commit]: state }),
    review: () => ({ type: "done" }),
    release: () => ({ type: "done" }),
    label: ({ label }) => void seen.labels.push(label),
    notify: ({ kind }) => void seen.notifications.push(kind),
    acknowledge: ({ id }) => void seen.acknowledged.push(id),
  };

  function answer(effect) {
    seen.done.push(effect.type);
    return answers[effect.type](effect);
  }
  return { git, base, seen, pull, answer };
}
