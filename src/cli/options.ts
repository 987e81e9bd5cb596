/** The flags that many commands share. `repo` is absolute. */
export interface Options {
  config?: string;
  format?: "text" | "json";
  repo: string;
  /** Whether `--repo` was written, as against taken to be here. */
  repoGiven: boolean;
  pr?: number;
  wait?: boolean;
  idempotencyKey?: string;
}
