import { LoopError } from "../../../src/errors.js";
import { isApart, numberOf } from "../../../src/process/thread.js";

const second = (aheadMs) => new Date(Math.floor((Date.now() + aheadMs) / 1000) * 1000).toISOString();

/**
 * A forge in memory. Like a real one it keeps time in seconds, and its lists overlap from one poll to the next.
 * Its records name threads and comments as an item does. Its ports know only their own numbers and ids.
 */
export function simulatedForge(git, random, files, layout) {
  const branches = { main: git.commit([], files) };
  const [comments, pulls, changes] = [[], [], []];
  const tickets = {};
  const lastIds = { "": 100, "!": 100 };

  const touch = (thread) => changes.push(thread);
  const pullOn = (thread) => pulls.find((pull) => layout.threadOf(pull) === thread);
  const nextId = (mark = "") => `${mark}${++lastIds[mark]}`;
  // A tracker that holds no code keeps milliseconds.
  const timeOn = (thread) =>
    layout.isSplit && !isApart(thread)
      ? new Date(Date.now() + layout.trackerAheadMs).toISOString()
      : second(layout.hostAheadMs);
  const native = (comment) => ({ ...comment, id: comment.id.replace("!", ""), thread: numberOf(comment.thread) });
  const pullOf = (number) => pulls.find((pull) => pull.number === number);
  const shown = ({ reviews: _, failing: __, ...pull }) => ({ ...pull });
  function say(thread, author, body) {
    const comment = {
      id: nextId(isApart(thread) ? "!" : ""),
      thread,
      author,
      body,
      at: timeOn(thread),
      editedAt: null,
    };
    comments.push(comment);
    touch(thread);
    return { ...comment };
  }
  function edit(id, body) {
    const comment = comments.find((at) => at.id === id && !at.gone);
    if (comment) Object.assign(comment, { body, editedAt: timeOn(comment.thread) });
    return Boolean(comment);
  }
  function push(id, branch) {
    const at = branches[branch];
    if (at && git.holds(at, id)) return "pushed";
    if (at && !git.holds(id, at)) return "moved";
    branches[branch] = id;
    for (const pull of pulls.filter((pull) => pull.branch === branch && pull.state === "open")) {
      pull.head = id;
      touch(layout.threadOf(pull));
    }
    return "pushed";
  }

  const feedOf = (source) => ({
    poll(cursor) {
      const now = { comments: comments.length, changes: changes.length, base: branches.main };
      if (!cursor) return { comments: [], changed: [], base: null, movedTo: null, cursor: now };
      const isHere = (thread) => source === (isApart(thread) ? layout.repo : layout.tickets);
      const isOpen = (thread) => (pullOn(thread) ? pullOn(thread).state === "open" : tickets[thread].open);
      return {
        comments: comments
          .slice(Math.max(0, cursor.comments - random.below(3)))
          .filter(({ gone, thread }) => !gone && isHere(thread))
          .map((comment) => ({ ...native(comment), onPull: !layout.isSplit && isApart(comment.thread) })),
        changed: [...new Set(changes.slice(cursor.changes))].filter(isHere).map((thread) => {
          return {
            number: numberOf(thread),
            isPull: Boolean(pullOn(thread)),
            open: isOpen(thread),
            at: timeOn(thread),
          };
        }),
        base: cursor.base === now.base || source !== layout.repo ? null : { branch: "main", commit: now.base },
        movedTo: null,
        cursor: now,
      };
    },
  });

  /** With `!`, those on pull requests that are numbered apart. */
  function commentsPort(mark) {
    const threadOf = (number) => (mark ? mark + number : number);
    const withId = (id) => comments.find((comment) => comment.id === mark + id && !comment.gone);
    const on = (number) => comments.filter(({ thread, gone }) => thread === threadOf(number) && !gone).map(native);
    return {
      comment: (id) => (withId(id) ? native(withId(id)) : null),
      comments: on,
      postedByUs: (number) => on(number).filter(({ author }) => author === "bot"),
      post: (number, body) => native(say(threadOf(number), "bot", body)),
      edit: (id, body) => edit(mark + id, body),
      remove: (id) => void Object.assign(withId(id) ?? {}, { gone: true }),
      acknowledge: () => {},
    };
  }

  const forge = {
    asTicket: (number) => ({ title: `Pull request ${number}`, body: "", isPull: true, open: true }),
    pull: (number) => shown(pullOf(number)),
    watchPull(number, cursor) {
      const pull = pullOf(number);
      const failed = pull.failing === pull.head ? [{ name: "ci", url: null, log: "red" }] : [];
      const parts = { pull: shown(pull), reviews: structuredClone(pull.reviews), checks: { head: pull.head, failed } };
      const seen = Object.fromEntries(Object.entries(parts).map(([name, part]) => [name, JSON.stringify(part)]));
      const fresh = (name) => (cursor?.[name] === seen[name] ? null : parts[name]);
      return { pull: fresh("pull"), reviews: fresh("reviews"), checks: fresh("checks"), cursor: seen };
    },
    openPull({ branch, base, draft }) {
      if (!branches[branch]) throw new LoopError("refused", "no such branch");
      if (!pulls.some((pull) => pull.branch === branch && pull.state === "open")) {
        const head = branches[branch];
        pulls.push({
          number: (layout.isApart ? 1 : 50) + pulls.length,
          url: "",
          state: "open",
          draft,
          mergedBy: null,
          head,
          branch,
          base,
          fork: null,
          reviews: [],
        });
      }
      return shown(pulls.findLast((pull) => pull.branch === branch));
    },
    finishPull: () => {},
    reviews: (number) => structuredClone(pullOf(number).reviews),
    stopAutoMerge: () => false,
    failingOn: () => [],
  };

  const tracker = {
    ticket: (number) => ({
      title: `Ticket ${number}`,
      body: "",
      author: "mallory",
      url: null,
      isPull: false,
      open: tickets[number]?.open ?? true,
      ...(layout.isSplit && { repo: layout.repo }),
    }),
    ...commentsPort(""),
    finish(number) {
      tickets[number].open = false;
      touch(number);
    },
    setLabel(number, label, ours) {
      tickets[number].labels = [
        ...tickets[number].labels.filter((name) => !ours.includes(name)),
        ...(label ? [label] : []),
      ];
    },
  };

  return {
    ...{ branches, comments, pulls, tickets, forge, tracker, feedOf, say, edit, push, touch },
    onPulls: commentsPort(layout.isApart ? "!" : ""),
    codeHost: { defaultBranch: () => "main", remote: () => ({ url: "" }) },
    commitOf: (ref) => pullOf(Number(ref.split("/")[2]))?.head ?? branches[ref.replace("refs/heads/", "")] ?? null,
    review(pull, author, state, commit) {
      pull.reviews.push({
        id: nextId(),
        thread: pull.number,
        author,
        state,
        commit,
        body: "",
        at: second(layout.hostAheadMs),
        inline: [],
      });
      touch(layout.threadOf(pull));
    },
  };
}
