import { LoopError } from "../../../src/errors.js";

const second = () => new Date(Math.floor(Date.now() / 1000) * 1000).toISOString();

/** A forge in memory. Like a real one it keeps time in seconds, and its lists overlap from one poll to the next. */
export function simulatedForge(git, random, files) {
  const branches = { main: git.commit([], files) };
  const [comments, pulls, changes] = [[], [], []];
  const tickets = {};
  let lastId = 100;

  const touch = (number) => changes.push(number);
  const pullOf = (number) => pulls.find((pull) => pull.number === number);
  const shown = ({ reviews: _, failing: __, ...pull }) => ({ ...pull });
  function say(thread, author, body) {
    const comment = { id: String(++lastId), thread, author, body, at: second(), editedAt: null };
    comments.push(comment);
    touch(thread);
    return { ...comment };
  }
  function edit(id, body) {
    const comment = comments.find((at) => at.id === id && !at.gone);
    if (comment) Object.assign(comment, { body, editedAt: second() });
    return Boolean(comment);
  }
  function push(id, branch) {
    const at = branches[branch];
    if (at && git.holds(at, id)) return "pushed";
    if (at && !git.holds(id, at)) return "moved";
    branches[branch] = id;
    for (const pull of pulls.filter((pull) => pull.branch === branch && pull.state === "open")) {
      pull.head = id;
      touch(pull.number);
    }
    return "pushed";
  }

  const forge = {
    poll(cursor) {
      const now = { comments: comments.length, changes: changes.length, base: branches.main };
      if (!cursor) return { comments: [], changed: [], base: null, movedTo: null, cursor: now };
      const state = (number) => pullOf(number)?.state ?? (tickets[number].open ? "open" : "closed");
      return {
        comments: structuredClone(
          comments.slice(Math.max(0, cursor.comments - random.below(3))).filter(({ gone }) => !gone),
        ),
        changed: [...new Set(changes.slice(cursor.changes))].map((number) => {
          return { number, isPull: Boolean(pullOf(number)), open: state(number) === "open", at: second() };
        }),
        base: cursor.base === now.base ? null : { branch: "main", commit: now.base },
        movedTo: null,
        cursor: now,
      };
    },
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
          number: 50 + pulls.length,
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
    }),
    defaultBranch: () => "main",
    remote: () => ({ url: "" }),
    comment: (id) => structuredClone(comments.find((comment) => comment.id === id && !comment.gone) ?? null),
    comments: (thread) => structuredClone(comments.filter((at) => at.thread === thread && !at.gone)),
    postedByUs: (thread) =>
      structuredClone(comments.filter((at) => at.thread === thread && at.author === "bot" && !at.gone)),
    post: (thread, body) => say(thread, "bot", body),
    edit,
    remove: (id) =>
      void Object.assign(
        comments.find((comment) => comment.id === id),
        { gone: true },
      ),
    acknowledge: () => {},
    setLabel(number, label, ours) {
      tickets[number].labels = [
        ...tickets[number].labels.filter((name) => !ours.includes(name)),
        ...(label ? [label] : []),
      ];
    },
  };

  return {
    ...{ branches, comments, pulls, tickets, forge, tracker, say, edit, push, touch, second },
    commitOf: (ref) => pullOf(Number(ref.split("/")[2]))?.head ?? branches[ref.replace("refs/heads/", "")] ?? null,
    review(pull, author, state, commit) {
      pull.reviews.push({
        id: String(++lastId),
        thread: pull.number,
        author,
        state,
        commit,
        body: "",
        at: second(),
        inline: [],
      });
      touch(pull.number);
    },
  };
}
