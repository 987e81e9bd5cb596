import { bearer, type Service } from "../forge/service.js";

export const service: Service = {
  kind: "github",
  title: "GitHub",
  headers: (token) => ({ accept: "application/vnd.github+json", ...bearer(token) }),
  page: { parameter: "per_page", size: 100 },
};
