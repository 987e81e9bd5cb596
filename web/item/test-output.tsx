import type { ItemDetail } from "../../src/engine/views.js";
import { shortCommit } from "../format.js";
import { withoutCodes } from "../text/plain.js";
import { Badge } from "../ui/badges.js";
import { Empty } from "../ui/states.js";
import { words } from "../words.js";

const TestBadge = ({ result }: Pick<NonNullable<ItemDetail["tests"]>, "result">) => (
  <Badge look={result === "passed" ? ["check", "good"] : ["alert", "bad"]}>{words.item.tests[result]}</Badge>
);

export function TestOutput({ tests }: Pick<ItemDetail, "tests">) {
  if (!tests) return <Empty says={words.item.noTests} />;
  return (
    <div className="card padded stack">
      <p className="item-facts">
        <TestBadge result={tests.result} />
        <span className="muted">
          <code>{tests.command}</code> at <code>{shortCommit(tests.commit)}</code>
        </span>
      </p>
      <pre>{withoutCodes(tests.output).trim() || words.item.noOutput}</pre>
    </div>
  );
}
