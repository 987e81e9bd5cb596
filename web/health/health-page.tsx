import type { Health } from "../../src/engine/views.js";
import { count, usd } from "../format.js";
import { Inline } from "../text/markdown.js";
import { Figure } from "../ui/figure.js";
import { Loaded, Notice } from "../ui/states.js";
import { Time } from "../ui/time.js";
import { words } from "../words.js";
import { FailingEffects } from "./failing-effects.js";
import { Repositories } from "./repositories.js";
import { type Trouble, troublesOf, useHealth } from "./troubles.js";

const Oldest = ({ at }: { at: string | null }) => (
  <small>
    {at ? (
      <>
        Oldest from <Time at={at} />
      </>
    ) : (
      "Nothing waits"
    )}
  </small>
);

function TroubleNotice({ title, cause, nextStep, nextTry }: Trouble) {
  return (
    <Notice tone="warn">
      <strong>{title}</strong>
      <p>
        <Inline text={cause} />
      </p>
      {nextStep && (
        <p>
          <Inline text={nextStep} />
        </p>
      )}
      {nextTry && <p>Next try: {typeof nextTry === "string" ? nextTry : <Time at={nextTry.at} ahead />}.</p>}
    </Notice>
  );
}

function Report({ health }: { health: Health }) {
  const { spend, items, inbox, outbox } = health;
  const troubles = troublesOf(health);
  return (
    <>
      {troubles.map((trouble) => (
        <TroubleNotice key={trouble.title} {...trouble} />
      ))}
      {troubles.length === 0 && health.failing.length === 0 && (
        <Notice tone="good">{words.health.well(health.sandbox.kind)}</Notice>
      )}
      <dl className="figures">
        <Figure name="Spent today" value={usd(spend.usdToday)}>
          {spend.usdPerDay !== null && spend.usdToday !== null && (
            <meter
              aria-label="Spent today"
              value={spend.usdToday}
              max={spend.usdPerDay}
              high={spend.usdPerDay * 0.8}
              optimum={0}
            />
          )}
          <small>{spend.usdPerDay === null ? words.health.noLimit : words.health.ofLimit(usd(spend.usdPerDay))}</small>
        </Figure>
        <Figure name="Spent in all" value={usd(spend.usdTotal)}>
          <small>{words.health.perItem(spend.usdPerItem === null ? null : usd(spend.usdPerItem))}</small>
        </Figure>
        <Figure name="Turns" value={count(health.turns)}>
          <small>{count(items.working ?? 0)} at work now</small>
        </Figure>
        <Figure name="Waiting or escalated" value={count((items.waiting ?? 0) + (items.escalated ?? 0))}>
          <Oldest at={health.oldestWaitSince} />
        </Figure>
        <Figure name="Inputs to read" value={count(inbox.count)}>
          <Oldest at={inbox.oldestAt} />
        </Figure>
        <Figure name="Effects to carry out" value={count(outbox.count)}>
          <Oldest at={outbox.oldestAt} />
        </Figure>
      </dl>
      <section className="group">
        <h2>Failing effects</h2>
        <FailingEffects failing={health.failing} />
      </section>
      <section className="group">
        <h2>Repositories</h2>
        <Repositories repos={health.repos} />
      </section>
    </>
  );
}

export function HealthPage() {
  return (
    <>
      <h1>Health</h1>
      <Loaded query={useHealth()}>{(health) => <Report health={health} />}</Loaded>
    </>
  );
}
