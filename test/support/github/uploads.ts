import { randomUUID } from "node:crypto";
import { Answer, route } from "./route.js";

/** Gives the link that GitHub puts in a text for a file that is dropped on it. */
export function addUpload(world, name, bytes) {
  const id = randomUUID();
  world.uploads.set(id, { name, bytes });
  return `${world.site}/user-attachments/assets/${id}`;
}

/** Every repository is private, and such a one's uploads are served only at the address that its Markdown renders. */
export function serveUpload(world, url) {
  const upload = world.uploads.get(url.pathname.split("/").at(-1));
  if (!upload || url.searchParams.get("jwt") !== "signed") return new Answer(404, "Not Found");
  return new Answer(200, Buffer.from(upload.bytes), { "content-disposition": `inline; filename="${upload.name}"` });
}

export const uploadRoutes = [
  route("post", "/markdown", ({ body }) => {
    throw new Answer(200, body.text.replace(/!\[\]\((.*)\)/, '<p><img src="$1?v=1&amp;jwt=signed"></p>'));
  }),
];
