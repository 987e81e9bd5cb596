import type { Item } from "../src/engine/views.js";
import { words } from "./words.js";

export function duration(seconds: number): string {
  if (seconds < 1) return "<1s";
  const [s, m, h] = [Math.floor(seconds), Math.floor(seconds / 60), Math.floor(seconds / 3600)];
  if (m < 1) return `${s}s`;
  if (h < 1) return `${m}m ${s % 60}s`;
  return h < 24 ? `${h}h ${m % 60}m` : `${Math.floor(h / 24)}d ${h % 24}h`;
}

const relativeFormat = new Intl.RelativeTimeFormat("en", { style: "narrow" });
const UNITS = [
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
] as const;

export function relative(at: string, now: number, ahead: boolean): string {
  const seconds = (Date.parse(at) - now) / 1000;
  const unit = UNITS.find(([, size]) => Math.abs(seconds) >= size);
  if (unit) return relativeFormat.format(Math.trunc(seconds / unit[1]), unit[0]);
  return ahead || seconds > 15 ? words.soon : words.justNow;
}

export function usd(amount: number | null): string {
  if (amount === null) return words.unknown;
  return amount > 0 && amount < 0.005 ? "<$0.01" : `$${amount.toFixed(2)}`;
}

export const cost = (usage: NonNullable<Item["usage"]>): string => `${usage.usdIsPartial ? "≥ " : ""}${usd(usage.usd)}`;

export const count = (amount: number) => amount.toLocaleString("en");

export function tokens({ inputTokens, outputTokens }: NonNullable<Item["usage"]>): string {
  if (inputTokens === null && outputTokens === null) return words.unknown;
  return ((inputTokens ?? 0) + (outputTokens ?? 0)).toLocaleString("en", { notation: "compact" });
}

export const shortCommit = (commit: string) => commit.slice(0, 7);

export const fileName = (path: string) => path.slice(path.lastIndexOf("/") + 1);
