import type { Blend, ChangedFile, ReportFile } from "../../process/evidence/facts.js";
import type { FileChange, Refusal, RefusedHost, RunResult, Service, Tip } from "../../process/facts.js";
import type { Changes } from "../review-view.js";

export interface Remote {
  /** A clone URL with no credential in it, or the path of a local repository. */
  url: string;
  /** The value of the `Authorization` header. It reaches git through the environment only. */
  authorization?: string;
}

/** Path to text. Null is a file that does not exist. */
export type Files = Record<string, string | null>;

export interface Site {
  /** The item's ref. */
  item: string;
  /** `github:acme/shop`. Items of one repository share its mirror. */
  repo: string;
  remote(): Promise<Remote>;
  /** The git ref that holds the head of the item's pull request. */
  pullHead?(): string | null;
  /** Its commands are given none of the variables in `sandbox.passEnv`. */
  isSteeredByAnyone?: boolean;
  /** A folder to keep off the branch: its files go into `Tip.aside`, beside all of `Tip.commit`'s own. */
  aside?: string;
  /** What a checkout has as `origin/<branch>`. */
  base?: { branch: string; commit: string };
  /** The item's spec folder, whose Markdown files are work even if git ignores them. */
  specs?: string;
  /** The size, in MB, over which a new or changed file is left out of a commit. */
  fileMb?: number;
  /** Files that this item's agent may change, though they are guarded. */
  allowed?: string[];
  /** Whether each commit ends with a `Signed-off-by` line. */
  signOff?: boolean;
  /** Lets set-ups share their results. `base` is a commit of `baseBranch`, and `inputs` are `commands.setupInputs`. */
  setup?: { base: string; baseBranch: string; inputs: string[] };
  /** Told of the hosts that a set-up or a test run could not reach. */
  onRefused?(hosts: RefusedHost[]): Promise<void>;
  /** Started for each command of a test run. */
  services?: Service[];
  /** The glob of the test reports. New ones in the checkout are not the agent's work. */
  report?: string;
  /** The files that agents are told to read first. A reviewer gets the base's. */
  instructions?: string[];
}

export interface Captured {
  /** The tip that the turn began on, if nothing changed. */
  tip: Tip;
  /** What the agent changed, less what was refused and the files that we laid down. */
  changed: string[];
  /** Changes that were left out of the commit. */
  refused: { path: string; why: Refusal }[];
  /** Files that were written since the last capture, and that git ignores. Dependencies and caches are left out. */
  ignored: string[];
  /** Files of a merge that still hold conflict markers. */
  unresolved: string[];
}

/** A person's own working tree. Its index, branch and HEAD are never touched. */
export interface Folder {
  /** Whether its `origin`, or for a local ticket its path, is the site's repository. */
  isSite(): Promise<boolean>;
  /** Whether `path` stays inside the folder once links are followed. It need not exist. */
  holds(path: string): Promise<boolean>;
  read(paths: string[]): Promise<Files>;
  write(files: Record<string, string>): Promise<void>;
  /** Its files as they stand, ignored ones aside, as a commit in the mirror: HEAD itself when they are HEAD's. */
  snapshot(): Promise<string>;
  /** Null when HEAD is detached. */
  branch(): Promise<string | null>;
}

/**
 * One item's view of git: its repository's mirror, and its own checkout. Every call is safe to repeat.
 * A remote that cannot be reached throws `Outage`; a refusal, or a file over 5 MB, throws `LoopError`.
 */
export interface Workspace {
  /** Whether the mirror, if there is one yet, was made from the site's remote. */
  isSite(): Promise<boolean>;
  /** Fetches full ref names, and gives their commits: null for one that the remote does not have. */
  fetch(refs: string[]): Promise<(string | null)[]>;
  /** Blobs from the mirror. A link inside the tree is followed; one that leaves it reads as no file. */
  read(commit: string, paths: string[]): Promise<Files>;
  /** The files under `folder`, at any depth, as paths from the root. */
  list(commit: string, folder: string): Promise<string[]>;
  /** The text files that hold `text`. */
  search(commit: string, text: string): Promise<string[]>;
  /** `path` with the links in it followed, or null if it leaves the tree. It need not exist. */
  resolve(commit: string, path: string): Promise<string | null>;
  /** Equal for two commits exactly when their files outside `folder` are. */
  digest(commit: string, folder: string): Promise<string>;
  hasCommit(commit: string): Promise<boolean>;
  mergeBase(a: string, b: string): Promise<string | null>;
  changes(from: string, to: string): Promise<FileChange[]>;
  /** As `changes`, with renames found. */
  compare(from: string, to: string): Promise<ChangedFile[]>;
  /** As `compare`, with each file's modes. */
  changedFiles(from: string, to: string): Promise<Changes["files"]>;
  /** One file's whole diff. Null if the file is too large to show. */
  fileDiff(from: string, to: string, file: { path: string; oldPath?: string }): Promise<string | null>;
  /** A commit for `run` alone: `commit`, with parts of `other`. */
  blend(commit: string, other: string, parts: Blend): Promise<string>;
  /** A unified diff, cut visibly at 1 MB. */
  patch(from: string, to: string): Promise<string>;
  /** Merges in the mirror. `commit` is `ours` if it holds `theirs`, and `theirs` if that holds `ours`. */
  merge(ours: string, theirs: string): Promise<{ commit: string } | { conflicts: string[] }>;
  /**
   * One commit on `onto` with what changed between `from` and `to`, and none of their history; `onto` if that adds
   * nothing. Files that conflict stay as `onto` has them. If the changes merged `base` in, it is a parent too.
   */
  replay(request: {
    from: string;
    to: string;
    onto: string;
    base: string;
  }): Promise<{ commit: string; conflicts: string[] }>;
  /** One commit on `tip` with these files; `tip` itself if it has them already. */
  commit(tip: Tip, files: Record<string, string>, message: string): Promise<Tip>;
  /**
   * Never forces. `moved`: the branch holds commits that `commit` does not (a branch that holds `commit` is `pushed`).
   * `checked-out`: it is a local repository's current branch, and was left alone.
   */
  push(commit: string, branch: string, fork?: string): Promise<"pushed" | "moved" | "checked-out">;
  /**
   * Readies the checkout for a turn: `tip`, with `merge` merged in (conflicts left as markers) and `files` laid over it.
   * Work that is in the checkout and not yet in a tip, as after an interrupted turn, is kept; `taken` is the last
   * capture that became a tip, and so is not kept if `tip` has lost it. A checkout that is
   * missing or broken is rebuilt, and `setup` runs in each new one; its failure is returned (else null), and it runs
   * again next time. `conflicts` also names files that still hold the markers of an earlier merge.
   */
  begin(
    start: {
      tip: Tip;
      branch: string;
      files: Record<string, string>;
      merge?: string;
      taken?: Tip;
      setup: string | null;
      /**
       * For a reviewer: the commit whose agent files the checkout has until the next `begin` or `capture`. Those are what
       * an agent loads by itself: instructions, settings, hooks, skills and MCP files. `agentFiles` names those that differ in `tip`.
       */
      agentFilesOf?: string;
    },
    signal: AbortSignal,
  ): Promise<{ conflicts: string[]; agentFiles: string[]; setup: RunResult | null }>;
  /**
   * Makes one commit of the checkout's tree on the tip that `begin` was given, with `merge` as a second parent.
   * Paths that match `guarded` (globs) stay as `begin` left them, or take the merged-in side if they conflict; the next
   * `begin` undoes what was refused. Called again, it adds what is new since to the tip that it gave last.
   * Null if there is no checkout.
   */
  capture(message: string, guarded: string[]): Promise<Captured | null>;
  /** Runs `setup` and then each command, until one fails, on a clean copy of the commit. An abort throws its reason.
   * Files that match `report` are deleted before each command, and given back as `reports` unless the set-up failed. */
  run(
    run: { commit: string; setup: string | null; commands: string[]; report?: string; byHand: boolean },
    signal: AbortSignal,
  ): Promise<RunResult & { reports?: ReportFile[] }>;
  /**
   * Makes a copy of `commit` for a turn whose writing is dropped, and deletes it after `work`. Its agent files are
   * those of `base`, whatever `setup` wrote. `work` gets the failure of `setup`, if any, and the changed paths that
   * were put back. Several names can be in use at once.
   */
  withCopy<T>(
    copy: { name: string; commit: string; base: string; setup: string | null },
    signal: AbortSignal,
    work: (made: { setup: RunResult | null; agentFiles: string[] }) => Promise<T>,
  ): Promise<T>;
  /**
   * Deletes the checkout and the package cache, if `isIdle` still holds and all its work is in a commit. The agents'
   * homes stay, and `begin` rebuilds the rest. Gives whether it did.
   */
  giveUpCheckout(isIdle: () => Promise<boolean>): Promise<boolean>;
  /** Makes a checkout that was given up, or whose home has moved, fit for a person's shell. No set-up runs. */
  reopenCheckout(): Promise<void>;
  /** Deletes the checkout, the test copies, the package cache and the agents' homes. Commits and the transcript stay. */
  release(): Promise<void>;

  folder(path: string): Folder;
}
