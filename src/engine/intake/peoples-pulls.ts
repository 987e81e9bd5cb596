import { LoopError, messageOf } from "../../errors.js";
import type { Pull } from "../../process/facts.js";
import { statusDescriptions } from "../../process/words/reviews.js";
import { isOwn } from "../../reading/markers.js";
import type { Forge } from "../ports/code-host.js";
import type { Activity } from "../ports/feed.js";
import type { Ports } from "../ports/ports.js";

/** Comments wait for a read to end, so a long list is spread over several. */
const WORKING_MS = 3000;

/** With `workflow.status`, gives success to people's own pull requests, so that requiring the status holds up only ours. */
export class PeoplesPulls {
  /** What the default branch's config says. Null until it is read, and again once the branch has moved. */
  private isOn: boolean | null = null;
  private wasListed = false;
  /** Those yet to be looked at, with the pull request if a list gave it. */
  private readonly waiting = new Map<number, Pull | null>();

  constructor(
    private readonly ports: Ports,
    private readonly repo: string,
    private readonly forge: Forge,
  ) {}

  /** Never throws: what fails is tried again with the next read. */
  async follow({ base, changed }: Activity): Promise<void> {
    if (base) this.isOn = null;
    for (const { number, isPull, open } of changed) if (isPull && open) this.waiting.set(number, null);
    await this.work().catch((error) =>
      this.ports.log("warn", "a commit status could not be set", { repo: this.repo, error: messageOf(error) }),
    );
  }

  private async work(): Promise<void> {
    this.isOn ??= await this.readConfig();
    if (!this.isOn) {
      this.wasListed = false;
      return this.waiting.clear();
    }
    if (!this.wasListed) for (const pull of await this.forge.openPulls()) this.waiting.set(pull.number, pull);
    this.wasListed = true;

    const enough = Date.now() + WORKING_MS;
    for (const [number, listed] of this.waiting) {
      if (Date.now() > enough) return;
      try {
        await this.pass(listed ?? (await this.forge.pull(number)));
      } catch (error) {
        if (error instanceof LoopError) this.waiting.delete(number);
        throw error;
      }
      this.waiting.delete(number);
    }
  }

  private async readConfig(): Promise<boolean> {
    const { file, parse } = this.ports.repoConfig;
    try {
      const text = await this.forge.file(file);
      return text !== null && parse(text, file, this.ports.rules.loops).workflow.status === true;
    } catch (error) {
      // Arming an item says what is wrong with the file.
      if (error instanceof LoopError) return false;
      throw error;
    }
  }

  /** One that we have only just opened is not in the store yet, but its text is marked. */
  private async isOurs({ number, fork }: Pull): Promise<boolean> {
    if (fork !== null) return false;
    const owner = await this.ports.store.ownerOf(this.repo, number);
    const state = owner ? await this.ports.store.state(owner) : null;
    if (state?.pullRequest.current?.number === number && state.branch.info?.isOthersPull === false) return true;
    return isOwn((await this.forge.asTicket(number)).body);
  }

  /** A status belongs to a commit, and anyone can open a pull request of one that still waits at our gate. */
  private async pass(pull: Pull): Promise<void> {
    if (pull.state !== "open" || (await this.forge.hasStatus(pull.head)) || (await this.isOurs(pull))) return;
    await this.forge.setStatus(pull.head, { state: "success", description: statusDescriptions.notOurs });
  }
}
