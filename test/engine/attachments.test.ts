import { expect, test } from "vitest";
import { fetchAttachments } from "../../src/engine/effects/attachments.js";
import { LoopError, Outage } from "../../src/errors.js";
import { story } from "../support/walk.js";

const png = (mib) => Buffer.concat([Buffer.from("\x89PNG\r\n", "latin1"), Buffer.alloc(mib * 2 ** 20)]);
const linkTo = (name) => `https://forge.example.com/uploads/${name}`;

/** Fetches a link to each of these. An error is thrown in place of its upload, and null is no upload. */
function fetching(uploads, mayWait = false) {
  async function attachment(link) {
    const name = link.split("/").at(-1);
    if (uploads[name] instanceof Error) throw uploads[name];
    return uploads[name] && { name, bytes: Buffer.from(uploads[name]) };
  }
  const context = { state: story().state, tracker: { attachment }, ports: { agents: { share: (_, name) => name } } };
  return fetchAttachments(context, [Object.keys(uploads).map(linkTo).join("\n")], mayWait);
}

test("a picture is known by its content, and one that is too large goes as a file only", async () => {
  const { files, pictures } = await fetching({ shot: png(0), "fake.png": "text", "big.png": png(4), page: null });
  expect(files.map(({ path }) => path.slice(9))).toEqual(["shot.png", "fake.png", "big.png"]);
  expect(pictures).toMatchObject([{ path: files[0].path, mimeType: "image/png" }]);
});

test("an upload that is refused, or past the twentieth, is named as left out", async () => {
  const many = Object.fromEntries(Array.from({ length: 25 }, (_, at) => [`log-${at}`, "text"]));
  const { files, leftOut } = await fetching({ huge: new LoopError("refused", "It is too large."), ...many });
  expect(files).toHaveLength(19);
  expect(leftOut).toEqual([
    { what: linkTo("huge"), why: "It is too large." },
    { what: `${linkTo("log-19")} and any after it`, why: "only 20 attachments are read at a time" },
  ]);
});

test("an outage puts the turn off, until it may wait no longer", async () => {
  const uploads = { shot: new Outage("The forge is down.") };
  await expect(fetching(uploads, true)).rejects.toThrow("The forge is down.");
  expect((await fetching(uploads)).leftOut).toEqual([{ what: linkTo("shot"), why: "The forge is down." }]);
});

test("people are told once of what was left out", () => {
  const item = story().hold("turn").say("the-loop do");
  const result = { type: "left-out", leftOut: [{ what: linkTo("huge"), why: "It is too large." }] };
  for (const _ of [1, 2]) item.happens({ type: "result", key: item.pending("turn").key, result });
  expect(item.postsWith("It is too large.")).toHaveLength(1);
});
