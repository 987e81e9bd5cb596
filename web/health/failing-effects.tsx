import type { Health } from "../../src/engine/views.js";
import { itemLink } from "../data/route.js";
import { useAction } from "../data/use-action.js";
import { Inline } from "../text/markdown.js";
import { Badge } from "../ui/badges.js";
import { Problem } from "../ui/states.js";
import { Time } from "../ui/time.js";
import { words } from "../words.js";

function FailingEffect({ failure }: { failure: Health["failing"][number] }) {
  const { ref, key, effect, error, attempts, retryAt } = failure;
  const action = useAction();
  const button = (name: string, operation: "retryEffect" | "dismissEffect") => (
    <button
      type="button"
      className="button"
      disabled={action.busy}
      onClick={() => action.run((operations) => operations[operation]({ workItem: ref, key }))}
    >
      {name}
    </button>
  );
  return (
    <li className="entry">
      <div className="row-text">
        <a href={itemLink(ref)}>{ref}</a>
        <span className="row-line">
          <Inline text={error} />
        </span>
        <span className="facts">
          <span>{effect}</span>
          <span>attempt {attempts}</span>
        </span>
        <Problem>{action.error}</Problem>
      </div>
      {retryAt ? (
        <Badge look={["clock", "warn"]}>
          Next try <Time at={retryAt} ahead />
        </Badge>
      ) : (
        <div className="buttons">
          <Badge look={["alert", "bad"]}>{words.health.givenUp}</Badge>
          {effect === "notify" && button("Retry", "retryEffect")}
          {button("Dismiss", "dismissEffect")}
        </div>
      )}
    </li>
  );
}

export function FailingEffects({ failing }: Pick<Health, "failing">) {
  if (failing.length === 0) return <p className="card padded muted">{words.health.noFailures}</p>;
  return (
    <ul className="card rows">
      {failing.map((failure) => (
        <FailingEffect key={`${failure.ref} ${failure.key}`} failure={failure} />
      ))}
    </ul>
  );
}
