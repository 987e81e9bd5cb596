import type { Comments } from "../../engine/ports/comments.js";
import { download, missingUpload } from "../http/download.js";
import type { Project } from "./project.js";

const UPLOAD = /\/uploads\/([\da-f]{32}\/[^/]+)$/;
const STORAGE = /^storage\.googleapis\.com$|\.gitlab-static\.net$/;

/** A text links to an upload by a path that only a browser's session can open, so the API is asked for it instead. */
export const uploadsOf =
  (project: Project): Comments["attachment"] =>
  async (link, maxBytes) => {
    const { origin } = new URL(project.site);
    const url = URL.parse(link, origin);
    const file = url?.origin === origin && UPLOAD.exec(url.pathname)?.[1];
    if (!file) return null;
    const inApi = new URL(project.http.root + (await project.path(`/uploads/${file}`)));
    // gitlab.com hands out the file from its object storage.
    const isOwnHost = ({ hostname }: URL) => origin === "https://gitlab.com" && STORAGE.test(hostname);
    return (await download(project.http, inApi, { maxBytes, signedInAt: origin, isOwnHost })) ?? missingUpload();
  };
