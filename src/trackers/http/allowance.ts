import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Slots } from "../../engine/ports/ports.js";
import { createSlots } from "../../engine/slots.js";

/** Shared by every repository that draws on one rate limit. */
export interface Allowance {
  /** A service turns away, or times out on, a client that has too many requests under way. */
  inFlight: Slots;
  closing: AbortSignal;
  /** Runs a write when its turn has come. */
  write<T>(request: () => Promise<T>): Promise<T>;
  blockedUntil: Date | null;
  /** Rate limits in a row that named no time. */
  limits: number;
  quota: { remaining: number; limit: number; resetAt: string } | null;
}

/** With `writeGapMs`, writes go one at a time and that far apart. */
export function createAllowance(atOnce: number, closing = new AbortController().signal, writeGapMs = 0): Allowance {
  setMaxListeners(0, closing);
  const write: Allowance["write"] = writeGapMs > 0 ? spaced(writeGapMs, closing) : (request) => request();
  return { inFlight: createSlots(atOnce), closing, write, blockedUntil: null, limits: 0, quota: null };
}

function spaced(gapMs: number, closing: AbortSignal): Allowance["write"] {
  const turn = createSlots(1);
  let freeAt = 0;
  return async (request) => {
    const free = await turn.take(closing, () => {});
    try {
      await sleep(Math.max(0, freeAt - performance.now()));
      return await request();
    } finally {
      freeAt = performance.now() + gapMs;
      free();
    }
  };
}

const SLOW_MS = 1000;

/**
 * Gives one repository's requests their turns. A slow request hands its shared slot on, and until the repository
 * answers promptly again its requests wait only for each other. So one that hangs holds up no other.
 */
export function takingTurns({ inFlight, closing }: Allowance) {
  const apart = createSlots(2);
  let isSlow = false;
  return async <T>(request: () => Promise<T>): Promise<T> => {
    const slots = isSlow ? apart : inFlight;
    let free = await slots.take(closing, () => {});
    let wasSlow = false;
    const timer = setTimeout(() => {
      isSlow = wasSlow = true;
      if (slots === apart) return;
      free();
      free = () => {};
    }, SLOW_MS);
    try {
      return await request();
    } finally {
      clearTimeout(timer);
      isSlow = wasSlow;
      free();
    }
  };
}
