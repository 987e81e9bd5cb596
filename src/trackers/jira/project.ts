import { z } from "zod";
import type { ProjectSettings } from "../../config/tracker-schema.js";
import type { Person } from "../../engine/ports/feed.js";
import { Outage } from "../../errors.js";
import { Refusal } from "../http/failures.js";
import type { Http } from "../http/http.js";
import { Names } from "../keyed/names.js";
import { words } from "../keyed/words.js";
import * as replies from "./replies.js";

/** One Jira project, and the requests that all parts of the adapter share. */
export class Project {
  readonly names = new Names();
  private account: Person | null = null;

  constructor(
    readonly http: Http,
    readonly site: string,
    readonly key: string,
    readonly settings: () => ProjectSettings | undefined,
  ) {}

  /** The account that we post as. */
  async us(): Promise<Person> {
    this.account ??= await this.http.json("GET", "/myself", replies.user);
    return this.account;
  }

  path(number: number): string {
    return `/issue/${this.key}-${number}`;
  }

  /** Unlike a search, this never lags. */
  async issue(number: number): Promise<replies.Issue> {
    const query = `fields=${replies.FIELDS.join()}&properties=${replies.PROPERTY}`;
    const issue = await this.http.json("GET", `${this.path(number)}?${query}`, replies.issue);
    // An old key still finds an issue that was moved to another project.
    const key = `${this.key}-${number}`;
    if (issue.key !== key) throw new Refusal(410, words.moved(key, issue.key));
    return issue;
  }

  /** Changes an issue. Jira answers 409 while another change to it is under way, so that is tried again later. */
  async change(method: "POST" | "PUT", path: string, body: object): Promise<void> {
    try {
      await this.http.send(method, path, { body });
    } catch (error) {
      throw error instanceof Refusal && error.status === 409
        ? new Outage(error.message, undefined, { cause: error })
        : error;
    }
  }

  /** A POST that changes nothing. */
  async ask<T>(path: string, body: object, schema: z.ZodType<T>): Promise<T> {
    return this.http.parse(await this.http.send("POST", path, { body, onlyReads: true }), schema);
  }

  /** The issues that changed from `since` on. A date in JQL is in the account's time zone, but a bare number is not. */
  async changedSince(since: number, condition = ""): Promise<{ number: number; at: string }[]> {
    const jql = `project = "${this.key}" AND updated >= ${Math.floor(since)}${condition && ` AND ${condition}`} ORDER BY key ASC`;
    const schema = z.object({ issues: z.array(replies.listedIssue), nextPageToken: z.string().nullish() });
    const found: z.infer<typeof replies.listedIssue>[] = [];
    let nextPageToken: string | undefined;
    do {
      const page = await this.ask("/search/jql", { jql, fields: ["updated"], maxResults: 100, nextPageToken }, schema);
      found.push(...page.issues);
      nextPageToken = page.nextPageToken ?? undefined;
    } while (nextPageToken);
    return found.map(({ key, fields }) => ({ number: Number(key.split("-").at(-1)), at: fields.updated }));
  }

  /** A list that is paged by offset, and whose entries are under `field`. It is read up to the page with an entry that `isLast`. */
  async list<T extends { id: string }>(
    path: string,
    field: string,
    entry: z.ZodType<T>,
    { query = {}, isLast }: { query?: Record<string, string>; isLast?(entry: T): boolean } = {},
  ): Promise<T[]> {
    const found = new Map<string, T>();
    for (let startAt = 0; ; ) {
      const paging = new URLSearchParams({ ...query, startAt: String(startAt), maxResults: "100" });
      const reply = await this.http.send("GET", `${path}?${paging}`);
      const { total } = this.http.parse(reply, z.object({ total: z.number() }));
      const entries = this.http.parse(reply, z.object({ [field]: z.array(entry) }))[field] ?? [];
      for (const each of entries) found.set(each.id, each);
      startAt += entries.length;
      if (entries.length === 0 || startAt >= total || (isLast && entries.some(isLast))) return [...found.values()];
    }
  }
}
