import type { AgentDefinition } from "./definition.js";
import { keyNamesOf, presets } from "./presets.js";

/** Shorter values, such as a flag's "1", would be found everywhere. */
export const isLongEnough = (secret: string) => secret.trim().length >= 8;

const SECRET_NAME = /key|token|secret|pass|pwd|auth|cred|cookie|session|webhook/i;
/** A few plain words, a path, a version, flags or a site's address. Hiding these would garble every report. */
const SETTING = /^(?:[a-z]{1,15}(?:[ ,_-][a-z]{1,15}){0,2}|[/~.]\S*|v?[\d.]+|--?[a-z].*|\w+:\/\/[\w.:-]+\/?)$/;
const PASSWORD_IN_URL = /:\/\/[^/:@]*:([^/@]+)@/;

interface Variables {
  /** The daemon's own secrets. */
  secretEnv: string[];
  /** `sandbox.passEnv`. */
  passEnv: string[];
  define: Record<string, AgentDefinition>;
}

/** The values that nothing posted, stored or logged may show. An agent can put its key where a test prints it. */
export function knownSecrets(
  { secretEnv, passEnv, define }: Variables,
  env: NodeJS.ProcessEnv,
  others: string[] = [],
): string[] {
  const passed = [...passEnv, ...Object.values(define).flatMap((agent) => agent.passEnv ?? [])];
  const names = [
    ...secretEnv,
    ...Object.values(presets).flatMap(({ gateways }) => keyNamesOf(gateways)),
    ...Object.values(define).flatMap((agent) => agent.gateway?.keyEnv ?? []),
    ...passed.filter((name) => SECRET_NAME.test(name) || !SETTING.test(env[name] ?? "")),
  ];
  const values = names.flatMap((name) => env[name] ?? []);
  const passwords = values.flatMap((value) => PASSWORD_IN_URL.exec(value)?.[1] ?? []);
  return [...new Set([...values, ...passwords, ...others])].filter(isLongEnough);
}
