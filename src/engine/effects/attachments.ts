import { createHash } from "node:crypto";
import { LoopError, messageOf, Outage } from "../../errors.js";
import type { LeftOut } from "../../process/facts.js";
import { isSteeredByAnyone } from "../../process/state/arming.js";
import { whyLeftOut } from "../../process/words/people.js";
import { linksIn } from "../../reading/links.js";
import type { Picture } from "../ports/agents.js";
import type { EffectContext } from "./context.js";

const MOST_FILES = 20;
const LARGEST_FILE = 25 * 2 ** 20;
/** In base64 this is the 5 MB that model providers take. Larger pictures go as files only. */
const LARGEST_PICTURE = 3.75 * 2 ** 20;
const ALL_PICTURES = 12 * 2 ** 20;

/** A provider refuses the whole prompt over a picture that is not of the type it was told, so names are not trusted. */
const SIGNATURES = {
  "image/png": /^.PNG\r\n/s,
  "image/jpeg": /^\xFF\xD8\xFF/,
  "image/gif": /^GIF8/,
  "image/webp": /^RIFF.{4}WEBP/s,
};

function pictureType(bytes: Uint8Array): string | undefined {
  const start = String.fromCharCode(...bytes.subarray(0, 12));
  return Object.entries(SIGNATURES).find(([, signature]) => signature.test(start))?.[0];
}

/** Keeps a file where the agent can read it. The same text or link gives the same path. */
export const share = ({ ports, state }: EffectContext, identity: string, name: string, content: string | Uint8Array) =>
  ports.agents.share(
    state.ref,
    `${createHash("sha256").update(identity).digest("hex").slice(0, 8)}-${name.slice(-80)}`,
    content,
  );

/** Fetches the uploads that the texts link to, the first texts first. With `mayWait`, an outage is thrown. */
export async function fetchAttachments(context: EffectContext, texts: string[], mayWait: boolean) {
  const files: { link: string; path: string }[] = [];
  const pictures: Picture[] = [];
  const leftOut: LeftOut[] = [];
  if (isSteeredByAnyone(context.state.arming)) return { files, pictures, leftOut };
  let pictureBytes = 0;
  for (const link of new Set(texts.flatMap(linksIn))) {
    try {
      const upload = await context.tracker.attachment(link, LARGEST_FILE);
      if (!upload) continue;
      if (files.length + leftOut.length >= MOST_FILES) {
        leftOut.push({ what: `${link} and any after it`, why: whyLeftOut.tooMany(MOST_FILES, "attachments") });
        break;
      }
      const { bytes } = upload;
      const mimeType = pictureType(bytes);
      const name =
        upload.name.includes(".") || !mimeType ? upload.name : `${upload.name}.${mimeType.slice("image/".length)}`;
      const path = await share(context, link, name, bytes);
      files.push({ link, path });
      if (!mimeType || bytes.length > LARGEST_PICTURE || pictureBytes + bytes.length > ALL_PICTURES) continue;
      pictureBytes += bytes.length;
      pictures.push({ path, mimeType, bytes });
    } catch (error) {
      if (!(error instanceof LoopError || (error instanceof Outage && !mayWait))) throw error;
      if (leftOut.push({ what: link, why: messageOf(error) }) > MOST_FILES) break;
    }
  }
  return { files, pictures, leftOut };
}
