import { median, within } from "../measure.js";
import { largeRepository, stage } from "../stage.js";

const ITEMS = 5;

export default async function panel() {
  const { box, loop, file, say } = await stage();
  const dir = largeRepository(box);
  const [panels, reviewers] = [[], []];
  for (let item = 0; item < ITEMS; item++) {
    const workItem = await file(dir);
    await say(workItem, "the-loop plan", "plan");
    await say(workItem, "approved", "build");
    const events = await loop.client.events({ workItem });
    const { entries } = await loop.client.transcript({ workItem });
    const span = (list) => Date.parse(list.at(-1).at) - Date.parse(list[0].at);
    panels.push(
      span(events.filter(({ type, from, to }) => type === "graph.advanced" && [from, to].includes("review"))),
    );
    const turnOf = (name) => span(entries.filter(({ node }) => node === `review/${name}`));
    reviewers.push(Math.max(turnOf("correctness"), turnOf("security")));
  }
  await loop.stop();
  return [within(1.3, "A panel of two reviewers", median(panels), "its slowest reviewer", median(reviewers))];
}
