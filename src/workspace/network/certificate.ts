import { randomUUID } from "node:crypto";
import { readFile } from "node:fs/promises";
import { isIP } from "node:net";
import { rootCertificates } from "node:tls";
import { generate } from "selfsigned";
import { CERTIFICATES } from "../sandbox/environment.js";

const DAY_MS = 86_400_000;
const SYSTEM_BUNDLES = ["/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt"];

/**
 * A certificate for the private registries' hosts, with which the daemon answers in their name to add the token. It
 * can sign no other, only sandboxes trust it, and its key is never written down.
 * `trusted` holds it beside the authorities that the machine already trusts.
 */
export async function createCertificate(hosts: string[], env: NodeJS.ProcessEnv) {
  const altNames = hosts.map((host) =>
    isIP(host) ? { type: 7 as const, ip: host } : { type: 2 as const, value: host },
  );
  const { private: key, cert } = await generate([{ name: "commonName", value: `the-loop ${randomUUID()}` }], {
    keyType: "ec",
    algorithm: "sha256",
    notBeforeDate: new Date(Date.now() - DAY_MS),
    notAfterDate: new Date(Date.now() + 3650 * DAY_MS),
    extensions: [
      { name: "basicConstraints", cA: false },
      { name: "extKeyUsage", serverAuth: true },
      { name: "subjectAltName", altNames },
    ],
  });
  const files = [...SYSTEM_BUNDLES, ...CERTIFICATES.flatMap((name) => env[name] || [])];
  const bundles = await Promise.all(files.map((file) => readFile(file, "utf8").catch(() => "")));
  const known = [...rootCertificates, ...bundles].flatMap(
    (text) => text.match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g) ?? [],
  );
  return { key, cert, trusted: `${[...new Set(known), cert].join("\n")}\n` };
}
