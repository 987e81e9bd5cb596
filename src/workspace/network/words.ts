import type { RefusedHost } from "../../process/facts.js";

/** What a program in the sandbox is told in place of a reply. */
export const words = {
  refused: ({ host, entry }: RefusedHost) =>
    `The sandbox may not reach ${host}${entry.includes(host) ? "" : ", whose address is not a public one"}. The operator can allow it by adding ${entry} to sandbox.allowedDomains.`,
  keptTrying: "Stopped: it kept trying a host that the sandbox may not reach.",
  notAddress: "The sandbox's proxy takes CONNECT, or a whole http:// address.",
  unreachable: (host: string, cause: string) => `the-loop could not reach ${host}: ${cause}`,
  noSuchName: "its name does not resolve",
  turnEnded: "The model can be called only during a turn.",
  notModel: (path: string) => `The relay passes on only requests to the model, under ${path}.`,
  otherCredential: (place: string) =>
    `The relay takes only the stand-in key that the agent was given, and ${place} holds another credential.`,
  noStandIn: "The relay takes only requests that carry the stand-in key that the agent was given.",
  onlyReads: (url: string) => `The sandbox may only read from ${url}.`,
  notStarted: (cause: string) => `The sandbox's network could not be set up: ${cause}`,
};
