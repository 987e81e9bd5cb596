import { unescape as decoded } from "node:querystring";
import type { Comments } from "../../engine/ports/comments.js";
import type { Attachment } from "../../process/facts.js";
import { download, missingUpload } from "../http/download.js";
import { pathOn } from "../urls.js";
import { nodesIn } from "./adf.js";
import type { Project } from "./project.js";
import type * as replies from "./replies.js";

const LINK = /^\/(?:secure\/attachment|rest\/api\/[23]\/attachment\/content)\/(\d+)(?:\/([^/]+))?$/;
/** How long before a comment its files may have been uploaded. */
const WRITING_MS = 3_600_000;

export const linkTo = ({ site }: Project, { id, filename }: replies.Attachment): Attachment => ({
  name: filename,
  url: `${site}/secure/attachment/${id}/${encodeURIComponent(filename).replaceAll("(", "%28").replaceAll(")", "%29")}`,
});

export const mediaIn = ({ body }: replies.Comment) =>
  (body ? nodesIn(body) : []).filter(({ type }) => type === "media" || type === "mediaInline");

/**
 * Which of a ticket's attachments a comment shows. It names them by ids that the API does not know, so they are found
 * among its author's uploads: by the file's name, or else by the time.
 */
export function shownIn(comment: replies.Comment, attachments: replies.Attachment[]): replies.Attachment[] {
  const names = mediaIn(comment).map(({ attrs }) => attrs?.alt);
  const theirs = attachments.filter(({ author }) => author?.id === comment.author?.id);
  const byName = theirs.filter(({ filename }) => names.includes(filename));
  const recent = theirs.filter(
    (file) =>
      !byName.includes(file) &&
      file.created <= comment.updated &&
      Date.parse(file.created) > Date.parse(comment.created) - WRITING_MS,
  );
  const unnamed = names.length - byName.length;
  const latest = recent.sort((a, b) => a.created.localeCompare(b.created));
  return [...byName, ...(unnamed > 0 ? latest.slice(-unnamed) : [])];
}

export const uploadsOf =
  ({ http, site }: Project): Comments["attachment"] =>
  async (link, maxBytes) => {
    const url = URL.parse(link);
    const [, id, name] = LINK.exec((url && pathOn(site, url)) ?? "") ?? [];
    if (!id) return null;
    // Jira would otherwise send the request on to its media host.
    const inApi = new URL(`${http.root}/attachment/content/${id}?redirect=false`);
    const file = (await download(http, inApi, { maxBytes, signedInAt: inApi.origin })) ?? missingUpload();
    return { ...file, name: name ? decoded(name) : file.name };
  };
