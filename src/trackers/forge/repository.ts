import type { z } from "zod";
import type { Http } from "../http/http.js";
import { List } from "../http/paging.js";
import * as replies from "./replies.js";

type Details = z.infer<typeof replies.repository>;

/** One repository's corner of the API. It follows a rename, since each redirect would cost a request. */
export class Repository {
  name: string;
  private last: { etag: string | null; details: Details } | null = null;

  constructor(
    readonly http: Http,
    private readonly configured: string,
  ) {
    this.name = configured;
  }

  get movedTo(): string | null {
    return this.name.toLowerCase() === this.configured.toLowerCase() ? null : this.name;
  }

  path(rest = ""): string {
    return `/repos/${this.name}${rest}`;
  }

  list<T extends { id: number }>(rest: string, schema: z.ZodType<T[]>, query?: Record<string, string>): List<T> {
    return new List(this.http, this.path(rest), schema, query);
  }

  async details(): Promise<Details> {
    const reply = await this.http.send("GET", this.path(), { etag: this.last?.etag });
    if (!this.last || reply.status !== 304) {
      this.last = { etag: reply.headers.get("etag"), details: this.http.parse(reply, replies.repository) };
      this.name = this.last.details.full_name;
    }
    return this.last.details;
  }
}
