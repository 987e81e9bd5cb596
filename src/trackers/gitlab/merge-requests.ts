import { z } from "zod";
import type { Forge } from "../../engine/ports/code-host.js";
import { LoopError } from "../../errors.js";
import type { Pull } from "../../process/facts.js";
import { fitTitle } from "../forge/titles.js";
import { digestOf, watchPull } from "../forge/watch-pull.js";
import { Refusal, tolerate } from "../http/failures.js";
import { words as common } from "../words.js";
import { isDeveloper } from "./access.js";
import { ciFilesOf } from "./ci-files.js";
import { notesOn, readTicket } from "./notes.js";
import { canRead } from "./people.js";
import { checksOf, failingOn, hasOurStatus, setStatusOn } from "./pipelines.js";
import type { Project } from "./project.js";
import { withoutQuickActions } from "./quick-actions.js";
import * as replies from "./replies.js";
import { postReviewOn, replyOn, reviewsOf } from "./reviews.js";
import { words } from "./words.js";

/** A draft is a merge request whose title begins like this. */
const DRAFT = /^(?:\s*(?:draft:|\[draft\]|\(draft\)))+\s*/i;

/** A request to cancel auto-merge answers 201 even when it fails. Only its body tells. */
const cancellation = z.object({ status: z.string().optional(), message: z.string().default("") });

const textOf = ({ title, body }: { title: string; body: string }, isDraft = false) => ({
  title: (isDraft ? "Draft: " : "") + fitTitle(title.replace(DRAFT, ""), 245),
  description: withoutQuickActions(body),
});

export function mergeRequestsOf(project: Project): Forge {
  const { http } = project;
  const read = (number: number) => project.get(`/merge_requests/${number}`, replies.mergeRequest);
  const reviews = reviewsOf(project);

  async function forkOf({ source_project_id: source, target_project_id: target }: replies.MergeRequest) {
    if (source === target) return null;
    const fork = source && (await http.json("GET", `/projects/${source}`, replies.project).catch(tolerate(404)));
    return fork ? fork.http_url_to_repo : "";
  }

  const toPull = async (reply: replies.MergeRequest): Promise<Pull> => ({
    number: reply.iid,
    url: reply.web_url,
    state: replies.isOpen(reply) ? "open" : reply.state === "merged" ? "merged" : "closed",
    draft: reply.draft,
    // Before the merge, `merge_user` is whoever switched auto-merge on.
    mergedBy: reply.state === "merged" ? (reply.merge_user ?? reply.merged_by) : null,
    head: reply.sha,
    branch: reply.source_branch,
    base: reply.target_branch,
    fork: await forkOf(reply),
  });

  const listOpen = (query = {}) => project.list("/merge_requests", replies.mergeRequest, { state: "opened", ...query });
  const findOpen = async (branch: string) =>
    (await listOpen({ source_branch: branch })).find((each) => each.source_project_id === each.target_project_id);

  return {
    comments: notesOn(project, "merge_requests"),
    asTicket: (number) => readTicket(project, "merge_requests", number),
    pull: async (number) => toPull(await read(number)),
    headRef: (number) => `refs/merge-requests/${number}/head`,

    async watchPull(number, cursor) {
      const reply = await read(number);
      const pull = await toPull(reply);
      const next = { etag: null, digest: digestOf(pull), head: pull.head };
      const readPull = async (last?: { digest: string }) => ({
        value: last?.digest === next.digest ? null : pull,
        next,
      });
      return watchPull({ readPull, reviews, checks: checksOf(project, reply) }, number, cursor);
    },

    reviews: async (number) => (await reviews(number, []))?.whole() ?? [],
    reply: replyOn(project),
    postReview: postReviewOn(project),
    setStatus: setStatusOn(project),
    maySetStatus: () => isDeveloper(project),
    hasStatus: (commit) => hasOurStatus(project, commit),
    ciFiles: ciFilesOf(project),
    canRead: (login) => canRead(project, login),
    failingOn: failingOn(project),
    openPulls: async () => Promise.all((await listOpen()).map(toPull)),

    async file(path) {
      const raw = await project.path(`/repository/files/${encodeURIComponent(path)}/raw?ref=HEAD`);
      return (await http.send("GET", raw).catch(tolerate(404)))?.text ?? null;
    },

    async stopAutoMerge(number) {
      if (!(await read(number)).merge_when_pipeline_succeeds) return false;
      // GitLab answers 401 to an account that is neither the author nor may merge.
      const path = `/merge_requests/${number}/cancel_merge_when_pipeline_succeeds`;
      const reply = await project.write("POST", path).catch(tolerate(401, 403));
      if (!reply) throw new LoopError("refused", common.autoMergeStays(number, words.mayNotMerge));
      const { status, message } = http.parse(reply, cancellation);
      if (status !== "error") return true;
      // It is an error too if someone else has just switched it off.
      if (!(await read(number)).merge_when_pipeline_succeeds) return false;
      throw new LoopError("refused", common.autoMergeStays(number, message));
    },

    async openPull({ branch, base, draft, ...text }) {
      const open = await findOpen(branch);
      if (open) return toPull(open);
      try {
        const fields = { ...textOf(text, draft), source_branch: branch, target_branch: base };
        return await toPull(http.parse(await project.write("POST", "/merge_requests", fields), replies.mergeRequest));
      } catch (error) {
        const landedMeanwhile = error instanceof Refusal && (await findOpen(branch));
        if (landedMeanwhile) return toPull(landedMeanwhile);
        throw error;
      }
    },

    async finishPull(number, text) {
      await project.write("PUT", `/merge_requests/${number}`, textOf(text));
    },

    fileUrl: (commit, path) =>
      `${project.site}/${project.name}/-/blob/${commit}/${path.split("/").map(encodeURIComponent).join("/")}`,
  };
}
