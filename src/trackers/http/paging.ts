import { z } from "zod";
import { type HttpResponse, timeOf } from "./failures.js";
import type { Http } from "./http.js";

/** The pages of a list as last read, to ask whether any has changed. */
export const pageTags = z.array(z.object({ query: z.string(), etag: z.string().nullable() }));
export type PageTags = z.infer<typeof pageTags>;

export interface Listing<T> {
  entries: T[];
  tags: PageTags;
  /** The service's clock as the reading began. */
  at: number;
}

/** One list on a service. `schema` turns a page into its entries. */
export class List<T extends { id: number | string }> {
  /** Whether the service sent any request on, as it does after a rename. */
  redirected = false;
  private readonly query: string;
  private readonly size: number;

  constructor(
    private readonly http: Http,
    private readonly path: string,
    private readonly schema: z.ZodType<T[]>,
    query: Record<string, string> = {},
  ) {
    const { parameter, size } = http.service.page ?? { parameter: "per_page", size: 100 };
    this.size = size;
    this.query = new URLSearchParams({ ...query, [parameter]: String(size), page: "1" }).toString();
  }

  async all(): Promise<T[]> {
    return (await this.read()).entries;
  }

  /** Null if every page in `tags` answers 304. */
  async ifChanged(tags: PageTags): Promise<Listing<T> | null> {
    for (const [index, { query, etag }] of tags.entries()) {
      const reply = await this.page(index === 0 ? this.query : query, etag);
      if (reply.status !== 304) return this.read(index === 0 ? reply : undefined);
    }
    return tags.length > 0 ? null : this.read();
  }

  /** An entry slips between two pages when one before it is deleted, so a long list is read until nothing new turns up. */
  async read(firstPage?: HttpResponse): Promise<Listing<T>> {
    const first = firstPage ?? (await this.page(this.query));
    let { entries, tags } = await this.walk(first);
    for (let pass = 1; pass < 4 && tags.length > 1; pass++) {
      const again = await this.walk(await this.page(this.query));
      const known = entries.size;
      entries = new Map([...entries, ...again.entries]);
      tags = again.tags;
      if (entries.size === known) break;
    }
    // A reply is dated when it is sent, and a busy service may have read the list long before.
    return { entries: [...entries.values()], tags, at: timeOf(first) - first.tookMs };
  }

  private async walk(first: HttpResponse) {
    const entries = new Map<T["id"], T>();
    const tags: PageTags = [];
    for (let reply = first, query = this.query; ; reply = await this.page(query)) {
      const page = this.http.parse(reply, this.schema);
      const known = entries.size;
      for (const entry of page) entries.set(entry.id, entry);
      tags.push({ query, etag: reply.headers.get("etag") });

      const link = /<[^>?]*\?([^>]*)>;\s*rel="next"/.exec(reply.headers.get("link") ?? "")?.[1];
      // Some lists give only a total. A full last page needs its empty successor's tag, or growth would go unseen.
      const total = reply.headers.get("x-total-count");
      const more = entries.size > known && (total ? entries.size < Number(total) : page.length === this.size);
      if (!link && !more) return { entries, tags };
      query = link ?? this.query.replace(/page=1$/, `page=${tags.length + 1}`);
    }
  }

  private async page(query: string, etag?: string | null): Promise<HttpResponse> {
    const reply = await this.http.send("GET", `${this.path}?${query}`, { etag });
    this.redirected ||= reply.redirected;
    return reply;
  }
}
