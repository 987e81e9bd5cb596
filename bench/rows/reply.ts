import { interleaved, median, p95, timeOfNode, within } from "../measure.js";
import { largeRepository, stage } from "../stage.js";

export default async function reply() {
  const { box, loop, atReview, reply } = await stage();
  const ref = await atReview(largeRepository(box));
  const [ours, node] = await interleaved(40, () => reply(ref), timeOfNode);
  await loop.stop();
  return [within(5, "A reply → its agent's process started, p95", p95(ours), "Node", median(node))];
}
