import type { z } from "zod";
import type { Http } from "../http/http.js";
import { List } from "../http/paging.js";
import * as replies from "./replies.js";

type Details = z.infer<typeof replies.project>;

/** One project's corner of the API. It is addressed by its id, since GitLab refuses a write to a former name. */
export class Project {
  name: string;
  /** Where its pipeline is defined, as last read. Empty for the usual place. */
  ciConfigPath = "";
  private id: number | null = null;
  private account: z.infer<typeof replies.account> | null = null;

  constructor(
    readonly http: Http,
    /** The root of GitLab's web pages. */
    readonly site: string,
    private readonly configured: string,
  ) {
    this.name = configured;
  }

  get movedTo(): string | null {
    return this.name.toLowerCase() === this.configured.toLowerCase() ? null : this.name;
  }

  async details(): Promise<Details> {
    const details = await this.http.json(
      "GET",
      `/projects/${this.id ?? encodeURIComponent(this.name)}`,
      replies.project,
    );
    this.id = details.id;
    this.name = details.path_with_namespace;
    this.ciConfigPath = details.ci_config_path;
    return details;
  }

  async path(rest: string): Promise<string> {
    return `/projects/${this.id ?? (await this.details()).id}${rest}`;
  }

  async get<T>(rest: string, schema: z.ZodType<T>): Promise<T> {
    return this.http.json("GET", await this.path(rest), schema);
  }

  async list<T extends { id: number | string }>(rest: string, entry: z.ZodType<T>, query?: Record<string, string>) {
    return new List(this.http, await this.path(rest), entry.array(), query).all();
  }

  async write(method: "POST" | "PUT" | "DELETE", rest: string, body?: object) {
    return this.http.send(method, await this.path(rest), { body });
  }

  /** The account that we post as. */
  async us(): Promise<z.infer<typeof replies.account>> {
    this.account ??= await this.http.json("GET", "/user", replies.account);
    return this.account;
  }
}
