import { bearer, type Service } from "../http/service.js";
import { words } from "./words.js";

export const service: Service = {
  kind: "github",
  title: "GitHub",
  headers: (token) => ({ accept: "application/vnd.github+json", ...bearer(token) }),
  whyDenied: (token) => (token.startsWith("github_pat_") ? words.fineGrained : null),
};
