import type { ItemDetail } from "../../src/engine/views.js";
import type { Review } from "../item/use-review.js";
import { Notice } from "../ui/states.js";
import { words } from "../words.js";

export function Moved({ item, review }: { item: ItemDetail; review: Review }) {
  if (!review.moved) return null;
  const { moved } = words.act;
  return (
    <Notice tone="warn" action={[moved.go, review.catchUp]}>
      <strong>{moved.title}</strong>
      <p>{review.seen.node === item.currentNode ? moved.request : moved.node(review.seen.node, item.currentNode)}</p>
    </Notice>
  );
}
