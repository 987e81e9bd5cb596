import { z } from "zod";
import type { ProjectSettings } from "../../config/tracker-schema.js";
import type { Person } from "../../engine/ports/feed.js";
import { Refusal } from "../http/failures.js";
import type { Http } from "../http/http.js";
import { Names } from "../keyed/names.js";
import { words as common } from "../keyed/words.js";
import * as replies from "./replies.js";
import { withMarkers, written } from "./text.js";
import { words } from "./words.js";

const VIEWER = `query Viewer { result: viewer ${replies.NAMED} }`;
const TEAM = `query Team($team: TeamFilter!) { result: teams(filter: $team, first: 1) { nodes ${replies.TEAM} } }`;
const ISSUE = `query Issue($id: String!) { result: issue(id: $id) ${replies.ISSUE} }`;
const UPDATE = `mutation UpdateIssue($id: String!, $input: IssueUpdateInput!) {
  result: issueUpdate(id: $id, input: $input) { success }
}`;

/** One Linear team, and the requests that all parts of the adapter share. */
export class Team {
  readonly names = new Names();
  private account: Person | null = null;

  constructor(
    readonly http: Http,
    readonly key: string,
    readonly settings: () => ProjectSettings | undefined,
  ) {}

  /** Finds this team. */
  get filter() {
    return { key: { eq: this.key } };
  }

  /** Runs an operation, and gives all of its data. */
  async request<T>(query: string, variables: object, data: z.ZodType<T>): Promise<T> {
    const { http } = this;
    const reply = await http.send("POST", "/graphql", {
      body: { query, variables },
      onlyReads: query.startsWith("query"),
    });
    const [remaining, limit, reset] = ["remaining", "limit", "reset"].map((name) =>
      Number(reply.headers.get(`x-ratelimit-requests-${name}`)),
    );
    if (limit && reset)
      http.allowance.quota = { remaining: remaining ?? 0, limit, resetAt: new Date(reset).toISOString() };
    return http.parse(reply, z.object({ data })).data;
  }

  /** Runs an operation whose one field is named `result`. */
  async ask<T>(query: string, variables: object, result: z.ZodType<T>): Promise<T> {
    return (await this.request(query, variables, z.object({ result }))).result;
  }

  /** The same for a list, which is read to its end. The query takes `$after`. */
  async list<T>(query: string, variables: object, page: z.ZodType<replies.Page<T>>): Promise<T[]> {
    const all: T[] = [];
    for (let after: string | null | undefined; ; ) {
      const { nodes, pageInfo } = await this.ask(query, { ...variables, after }, page);
      all.push(...nodes);
      if (!pageInfo.hasNextPage) return all;
      after = pageInfo.endCursor;
    }
  }

  /** The account that we post as. */
  async us(): Promise<Person> {
    this.account ??= await this.ask(VIEWER, {}, replies.named);
    return this.account;
  }

  async details(): Promise<replies.TeamDetails> {
    const [team] = await this.ask(TEAM, { team: this.filter }, replies.nodesOf(replies.team));
    if (!team) throw new Refusal(404, words.noTeam(this.key));
    return team;
  }

  keyOf(number: number): string {
    return `${this.key}-${number}`;
  }

  async issue(number: number): Promise<replies.Issue> {
    const id = this.keyOf(number);
    const issue = await this.ask(ISSUE, { id }, replies.issue);
    // An old key still finds an issue that was moved to another team.
    if (issue.identifier !== id) throw new Refusal(410, common.moved(id, issue.identifier));
    return issue;
  }

  async update({ id }: replies.Issue, input: object): Promise<void> {
    await this.ask(UPDATE, { id, input }, replies.success);
  }

  written(body: string): string {
    return written(this.names.shownIn(body));
  }

  /** A text by our own account gets its markers back. Anybody could copy the line that holds them. */
  async read(text: string, author: Person | null): Promise<string> {
    return author?.id === (await this.us()).id ? withMarkers(text) : text;
  }
}
