import type { FailedCheck, Review } from "../../process/facts.js";
import type { PageTags } from "../http/paging.js";

/** Something read from a forge, whose costly part is fetched only when `summary` differs from the last time. */
interface Reading<T> {
  tags: PageTags;
  summary: unknown;
  /** Of checks: the names of those that have failed. */
  names?: string[];
  whole(): Promise<T>;
}

export interface ReadCheck extends FailedCheck {
  /** Its log could not be fetched this time. */
  awaitsLog?: boolean;
}

/** Null when every page in `tags` is unchanged. */
export type Reader<Key, T> = (key: Key, tags: PageTags) => Promise<Reading<T> | null>;

/** How one forge reads what happens on a pull request. */
export interface Readers {
  reviews: Reader<number, Review[]>;
  /** Each kind of check that the forge has, read by commit. */
  checks: Reader<string, ReadCheck[]>[];
}
