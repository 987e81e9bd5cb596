import { words } from "../words.js";
import { clearDrafts } from "./drafts.js";
import { store, useStore } from "./store.js";

const KEY = "the-loop:token";

/** With no token, the page tries the session cookie, which it cannot see. */
export type Access = { signedIn: true; token: string } | { signedIn: false };

const stored = (): Access => ({ signedIn: true, token: localStorage.getItem(KEY) ?? "" });
const access = store(stored());
/** Why the last attempt to sign in failed. */
export const refusal = store<string | null>(null);

export const useAccess = () => useStore(access);

/** Takes the token, or the whole link that carries it. One that the daemon refuses does not replace one that works. */
export async function signInWithToken(text: string) {
  const token = text.trim().replace(/^.*#token=/, "");
  const headers = { authorization: `Bearer ${encodeURI(token)}` };
  const response = await fetch("/api/v1/viewer", { headers }).catch(() => null);
  refusal.set(response?.ok ? null : response?.status === 401 ? words.signIn.refused : words.noAnswer);
  if (!response?.ok) return;
  localStorage.setItem(KEY, token);
  access.set(stored());
}

/** The daemon no longer accepts what the page signed in with. Drafts are kept for when the person is back. */
export function loseAccess(token: string, wasSignedIn: boolean) {
  if (localStorage.getItem(KEY) === token) localStorage.removeItem(KEY);
  if (wasSignedIn || token) refusal.set(words.signIn.ended);
  access.set({ signedIn: false });
}

export async function signOut() {
  const hadToken = localStorage.getItem(KEY) !== null;
  const response = await fetch("/auth/sign-out", { method: "POST" }).catch(() => null);
  if (!response?.ok && !hadToken) return refusal.set(words.signIn.notEnded);
  localStorage.removeItem(KEY);
  clearDrafts();
  refusal.set(null);
  access.set({ signedIn: false });
}

/** A link brings a token after `#`, and so does a failed sign-in its cause. Neither stays in the address bar. */
export async function readAddress() {
  const [, name, value = ""] = /^#(token|refused)=(.*)/.exec(location.hash) ?? [];
  if (!name) return;
  location.replace("#/");
  if (name === "token") await signInWithToken(value);
  else refusal.set(words.signIn.failed[value] ?? null);
}

addEventListener("hashchange", readAddress);
addEventListener("storage", ({ key }) => key === KEY && access.set(stored()));
