import { homeOf } from "../../config/operator.js";
import type { Health } from "../../engine/views.js";
import { LoopError } from "../../errors.js";
import { createClient } from "../../server/client.js";
import { findHolder, readToken, signInLink } from "../../server/lock.js";
import { fetchOnce } from "../../server/via-holder.js";
import { words } from "../../server/words.js";
import type { Options } from "../options.js";
import { columns, oneLine, paint, printResult } from "../output.js";

const PATIENCE_MS = 10_000;

const dollars = (usd: number | null) => (usd === null ? "unknown" : `$${usd.toFixed(2)}`);

function sandboxText({ kind, problem }: Health["sandbox"]): string {
  if (kind === "none") return paint("yellow", words.noSandbox);
  return problem ? paint("red", `${kind} does not work, so no agent starts. ${oneLine(problem)}`) : kind;
}

function repoText({ repo, path, polledAt, error, quota }: Health["repos"][number]): string {
  const facts = [
    path === null ? (polledAt ? `polled at ${polledAt}` : "not polled yet") : oneLine(path),
    quota && `${quota.remaining} of ${quota.limit} requests left`,
    error && paint("red", oneLine(error)),
  ];
  return `${oneLine(repo)}  ${facts.filter(Boolean).join(", ")}`;
}

function failingText({ ref, effect, error, attempts, retryAt }: Health["failing"][number]): string {
  const next = retryAt ? `again at ${retryAt}` : "given up";
  return paint("red", oneLine(`${ref} ${effect} (attempt ${attempts}, ${next}): ${error}`));
}

function healthText(health: Health, link: string): string {
  const { usdToday, usdPerDay } = health.spend;
  const counts = Object.entries(health.items).flatMap(([status, count]) => (count ? `${count} ${status}` : []));
  const sections = {
    Dashboard: [link],
    Items: [counts.join(", ") || "none yet"],
    Spend: health.turns ? [`${dollars(usdToday)} today${usdPerDay === null ? "" : ` of ${dollars(usdPerDay)}`}`] : [],
    Sandbox: [sandboxText(health.sandbox)],
    // A daemon of an earlier release does not say.
    Disk: health.disk?.problem ? [paint("red", health.disk.problem)] : [],
    Config: (health.config?.problems ?? [])
      .flatMap((text) => text.split("\n"))
      .map((line) => paint("red", oneLine(line))),
    Repos: health.repos.map(repoText),
    Failing: health.failing.map(failingText),
  };
  return columns(
    Object.entries(sections).flatMap(([name, lines]) => lines.map((line, at) => [at ? "" : paint("dim", name), line])),
  );
}

export default async function status(options: Options): Promise<number> {
  const home = homeOf(process.env);
  const holder = findHolder(home);
  if (!holder?.daemon) {
    const down = { running: false, pid: null, url: null };
    printResult(options, down, () => "the-loop is not running. Start it with: the-loop start --detach");
    return 1;
  }
  const { pid, url } = holder;
  const token = readToken(home);
  const health = await createClient({
    url,
    token,
    fetch: (address, init) =>
      fetchOnce(address, { ...init, signal: AbortSignal.timeout(PATIENCE_MS) }).catch((cause) => {
        throw new LoopError("refused", words.silentHolder(home, holder), { cause });
      }),
  }).health();
  const link = signInLink(url, token);
  printResult(
    options,
    { running: true, pid, url, ...health },
    () => `the-loop is running, with pid ${pid}.\n${healthText(health, link)}`,
  );
  return 0;
}
