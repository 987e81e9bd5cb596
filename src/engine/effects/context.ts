import { createHash } from "node:crypto";
import { codeRepoOf } from "../../process/code-repo.js";
import type { RefusedHost, Tip } from "../../process/facts.js";
import type { Result } from "../../process/inputs.js";
import { refOf } from "../../process/ref.js";
import { isSteeredByAnyone } from "../../process/state/arming.js";
import type { BranchInfo } from "../../process/state/branch.js";
import { type ItemState, newItem } from "../../process/state/item.js";
import { codeHostOf, ItemTracker } from "../item-tracker.js";
import type { CodeHost, Forge } from "../ports/code-host.js";
import type { Ports } from "../ports/ports.js";
import type { Job } from "../ports/store.js";
import type { Folder, Workspace } from "../ports/workspace.js";
import type { ThreadComment } from "../views.js";

/** An item with its tracker, its code host and its git at hand. */
export class ItemAccess {
  constructor(
    readonly ports: Ports,
    readonly state: ItemState,
  ) {}

  /** Where its code is. */
  get repo(): string {
    return codeRepoOf(this.state);
  }
  get tracker(): ItemTracker {
    return new ItemTracker(this.ports, refOf(this.state.ref).repo, this.repo);
  }
  get codeHost(): CodeHost {
    return codeHostOf(this.ports, this.repo);
  }
  get forge(): Forge | null {
    return this.codeHost.forge;
  }
  get workspace(): Workspace {
    const { ref } = this.state;
    const branchInfo = this.state.branch.info;
    const commands = branchInfo?.config.commands;
    const aside = branchInfo?.specOffBranch ? branchInfo.dir : undefined;
    return this.ports.workspace({
      item: ref,
      repo: this.repo,
      remote: () => this.codeHost.remote(),
      pullHead: () => {
        const pull = this.state.pullRequest.current;
        return (pull && this.forge?.headRef(pull.number)) ?? null;
      },
      isSteeredByAnyone: isSteeredByAnyone(this.state.arming),
      aside,
      specs: branchInfo?.dir,
      base: branchInfo ? { branch: branchInfo.base, commit: branchInfo.baseCommit } : undefined,
      fileMb: this.ports.limits.fileMb,
      allowed: this.state.branch.allowed.map(({ path }) => path),
      signOff: branchInfo?.config.workflow.signOff,
      setup: branchInfo
        ? { base: branchInfo.baseCommit, baseBranch: branchInfo.base, inputs: commands?.setupInputs ?? [] }
        : undefined,
      services: commands?.services,
      onRefused: (hosts) => this.noteRefused(hosts),
      report: commands?.report,
      instructions: branchInfo?.config.instructions,
    });
  }
  /** The person's own checkout, if they drive the item by hand. */
  get folder(): Folder | null {
    const { arming } = this.state;
    return arming?.mode === "by-hand" ? this.workspace.folder(arming.dir) : null;
  }
  get branchInfo(): BranchInfo {
    if (!this.state.branch.info) throw new Error(`${this.state.ref} is not placed`);
    return this.state.branch.info;
  }
  get tip(): Tip {
    if (!this.state.branch.tip) throw new Error(`${this.state.ref} has no commit`);
    return this.state.branch.tip;
  }

  /** Only an effect runs anything that could be refused. */
  async noteRefused(_hosts: RefusedHost[]): Promise<void> {}

  async contains(commit: string, ancestor: string): Promise<boolean> {
    return commit === ancestor || (await this.workspace.mergeBase(commit, ancestor)) === ancestor;
  }

  /** The paths outside the spec folder that differ. A renamed file counts under both its names. */
  async changedCode(from: string, to: string): Promise<string[]> {
    const changes = await this.workspace.changes(from, to);
    return changes.map(({ path }) => path).filter((path) => !path.startsWith(`${this.branchInfo.dir}/`));
  }

  /** Files of the spec folder, by name: at `tip`, or else as they stand now. */
  async specFiles(names: string[], tip?: Tip): Promise<Record<string, string | null>> {
    if (names.length === 0) return {};
    const paths = names.map((name) => `${this.branchInfo.dir}/${name}`);
    const { aside, commit } = tip ?? this.tip;
    const files = await (!tip && this.folder ? this.folder.read(paths) : this.workspace.read(aside ?? commit, paths));
    return Object.fromEntries(names.map((name) => [name, files[`${this.branchInfo.dir}/${name}`] ?? null]));
  }
}

/** One attempt at one effect. */
export class EffectContext extends ItemAccess {
  /** A comment to record as our own, along with the result. */
  posted?: ThreadComment & { key: string };
  interrupted?: Result;

  constructor(
    ports: Ports,
    state: ItemState,
    readonly job: Job,
    readonly signal: AbortSignal,
    readonly report: (progress: Result) => Promise<void>,
  ) {
    super(ports, state);
  }

  /** The same for every attempt, and for no other effect of any store. */
  get key(): string {
    const { ref, key, createdAt } = this.job;
    return createHash("sha256").update(`${ref} ${key} ${createdAt}`).digest("hex").slice(0, 20);
  }

  override async noteRefused(hosts: RefusedHost[]): Promise<void> {
    await this.report({ type: "hosts-refused", hosts });
  }

  async inSlot<T>(work: () => Promise<T>): Promise<T> {
    // Progress is for display, so the work does not wait for it, or fail with it.
    const tell = (type: "queued" | "started") => void this.report({ type }).catch(() => {});
    const free = await this.ports.slots.take(this.signal, () => tell("queued"));
    try {
      tell("started");
      return await work();
    } finally {
      free();
    }
  }
}

export async function contextOf(ports: Ports, job: Job, signal: AbortSignal, report: EffectContext["report"]) {
  return new EffectContext(ports, (await ports.store.state(job.ref)) ?? newItem(job.ref), job, signal, report);
}
