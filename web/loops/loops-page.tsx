import type { LoopEntry } from "../../src/engine/views.js";
import { useLoops } from "../act/arming.js";
import { link } from "../data/route.js";
import { useRead } from "../data/use-read.js";
import { LoopGraph } from "../item/loop-graph.js";
import { Inline } from "../text/markdown.js";
import { Loaded } from "../ui/states.js";
import { loopName, words } from "../words.js";

function triggersOf({ keyword, label, assigned, schedule, opened, repos }: LoopEntry["on"]): string[] {
  const said = words.loops.on;
  const triggers = [
    keyword && said.keyword(keyword),
    label && said.label(label),
    assigned && said.assigned,
    schedule && said.schedule(schedule.cron),
    opened && said.opened,
  ].filter((trigger) => typeof trigger === "string" && trigger !== "") as string[];
  return triggers.length > 0 ? [...triggers, ...(repos ? [said.repos(repos)] : [])] : [words.loops.noTrigger];
}

function Steps({ name }: { name: string }) {
  const graph = useRead(["slow", "graph", name], (operations) => operations.graph({ loop: name }));
  return (
    <div className="card padded stack">
      <h2>{loopName(name)} loop</h2>
      <Loaded query={graph}>{(data) => <LoopGraph key={name} graph={data} />}</Loaded>
    </div>
  );
}

function Loops({ loops, chosen }: { loops: LoopEntry[]; chosen: string | undefined }) {
  return (
    <div className="loops">
      <ul className="card rows">
        {loops.map(({ name, description, on }) => (
          <li key={name}>
            <a className="row" href={link("loops", { name })} aria-current={name === chosen || undefined}>
              <span className="row-text">
                <strong>{loopName(name)}</strong>
                <span>{description}</span>
                <span className="facts">
                  {triggersOf(on).map((trigger) => (
                    <span key={trigger}>
                      <Inline text={trigger} />
                    </span>
                  ))}
                </span>
              </span>
            </a>
          </li>
        ))}
      </ul>
      {chosen && <Steps name={chosen} />}
    </div>
  );
}

export function LoopsPage({ name }: { name: string }) {
  return (
    <>
      <div>
        <h1>Loops</h1>
        <p className="muted">{words.loops.about}</p>
      </div>
      <Loaded query={useLoops()}>{(loops) => <Loops loops={loops} chosen={name || loops[0]?.name} />}</Loaded>
    </>
  );
}
