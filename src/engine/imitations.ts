import { unlessRefused } from "../errors.js";
import type { InlineComment, Review } from "../process/facts.js";
import { isSameLogin } from "../reading/authors.js";
import { isOwn } from "../reading/markers.js";
import type { Ports } from "./ports/ports.js";

/**
 * The agent is given what we said earlier in an inline thread, but anyone can copy the marker that we know it by.
 * A marked comment of any other account keeps its place in the thread, and loses its author and its text.
 */
export async function withoutImitations(ports: Ports, repo: string, reviews: Review[]): Promise<Review[]> {
  const hasMarked = ({ earlier = [] }: InlineComment) => earlier.some(({ body }) => isOwn(body));
  if (!reviews.some(({ inline }) => inline.some(hasMarked))) return reviews;
  const { triggers } = ports.source(repo).tracker;
  const us = triggers && (await unlessRefused(triggers.login()));
  const checked = (comment: InlineComment): InlineComment => ({
    ...comment,
    earlier: comment.earlier?.map((said) =>
      isOwn(said.body) && !(us && said.author && isSameLogin(said.author, us)) ? { author: null, body: "" } : said,
    ),
  });
  return reviews.map((review) => ({ ...review, inline: review.inline.map(checked) }));
}
