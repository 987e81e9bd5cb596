import type { Health } from "../../engine/views.js";
import { words } from "../../server/words.js";
import { columns, oneLine, paint } from "../output.js";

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

export function healthText(health: Health, link: string): string {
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
