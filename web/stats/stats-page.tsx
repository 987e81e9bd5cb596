import type { Stats } from "../../src/engine/stats/view.js";
import { link, replaceRoute } from "../data/route.js";
import { useRead } from "../data/use-read.js";
import { count, duration, usd } from "../format.js";
import { RepoFilter } from "../list/filter-bar.js";
import { Figure } from "../ui/figure.js";
import { Empty, Loaded } from "../ui/states.js";
import { loopName, words } from "../words.js";
import { Bars, Columns } from "./charts.js";

type Figures = Stats["total"];

const PERIODS = [7, 30, 90, 365];
const STEPS_SHOWN = 8;
const said = words.stats;

const share = ({ mergedShare }: Figures) => (mergedShare === null ? "–" : `${Math.round(100 * mergedShare)}%`);
const turnsEach = ({ turnsPerMerged }: Figures) => turnsPerMerged?.toFixed(1) ?? "–";
const costEach = ({ merged, usdPerMerged, usdIsPartial }: Figures) =>
  merged === 0 ? "–" : `${usdIsPartial ? "≥ " : ""}${usd(usdPerMerged)}`;
const dayName = (day: string) =>
  new Date(day).toLocaleDateString("en", { month: "short", day: "numeric", timeZone: "UTC" });

const COLUMNS: [name: string, value: (figures: Figures) => string, wideOnly?: true][] = [
  ["Started", ({ started }) => count(started)],
  ["Merged", share],
  ["With the agent", ({ agentSeconds }) => duration(agentSeconds), true],
  ["Waiting on people", ({ waitingSeconds }) => duration(waitingSeconds), true],
  ["Turns a merge", turnsEach, true],
  ["Cost a merge", costEach],
];

function Table({ title, rows }: { title: string; rows: (Figures & { name: string })[] }) {
  return (
    <div className="card">
      <table className="table stats">
        <thead>
          <tr>
            <th scope="col">{title}</th>
            {COLUMNS.map(([name, , wideOnly]) => (
              <th key={name} scope="col" className={wideOnly && "wide-cell"}>
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={row.name}>
              <th scope="row">{loopName(row.name)}</th>
              {COLUMNS.map(([name, value, wideOnly]) => (
                <td key={name} className={wideOnly && "wide-cell"}>
                  {value(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function Report({ stats: { total, loops, repos, days, sentBack } }: { stats: Stats }) {
  if (total.started === 0) return <Empty says={said.none} />;
  return (
    <>
      <dl className="figures four">
        <Figure name="Merged" value={share(total)}>
          <small>{said.merged(count(total.merged), count(total.started))}</small>
        </Figure>
        <Figure name="Cost a merge" value={costEach(total)}>
          {total.usd !== null && <small>{said.inAll(usd(total.usd))}</small>}
        </Figure>
        <Figure name="Turns a merge" value={turnsEach(total)}>
          <small>{said.inAll(count(total.turns))}</small>
        </Figure>
        <Figure name="Waiting on people" value={duration(total.waitingSeconds)}>
          <small>{said.withAgent(duration(total.agentSeconds))}</small>
        </Figure>
      </dl>
      <Columns
        title={said.outcomes}
        rows={days}
        label={({ day }) => dayName(day)}
        series={[
          { name: "Merged", color: "var(--chart-good)", of: (day) => day.merged },
          { name: "Completed", color: "var(--chart-accent)", of: (day) => day.completed },
          { name: "Under way", color: "var(--amber)", of: (day) => day.underWay },
          { name: "Dropped", color: "var(--edge)", of: (day) => day.dropped },
        ]}
      />
      <div className="pair">
        <Bars
          title={said.time}
          rows={loops}
          none=""
          label={({ name }) => loopName(name)}
          value={(loop) => said.split(duration(loop.agentSeconds), duration(loop.waitingSeconds))}
          series={[
            { name: "Agent", color: "var(--chart-accent)", of: (loop) => loop.agentSeconds },
            { name: "People", color: "var(--amber)", of: (loop) => loop.waitingSeconds },
          ]}
        />
        <Bars
          title={said.sentBack}
          rows={sentBack.slice(0, STEPS_SHOWN)}
          none={said.nothingSentBack}
          label={({ loop, node }) => `${node} · ${loopName(loop)}`}
          value={({ times, visits }) => said.times(count(times), count(visits))}
          series={[{ name: "Times", color: "var(--chart-accent)", of: ({ times }) => times }]}
        />
      </div>
      <Table title="Loop" rows={loops} />
      <Table title="Repository" rows={repos} />
      <small>{said.method}</small>
    </>
  );
}

export function StatsPage({ days, repo }: { days: number; repo: string }) {
  const stats = useRead(
    ["slow", "stats", days, repo],
    (operations) => operations.stats({ days, repo: repo || undefined }),
    {
      refetchInterval: 60_000,
    },
  );
  const show = (change: object) => replaceRoute(link("stats", { days, repo, ...change }));
  return (
    <>
      <div className="list-head">
        <h1>{said.title}</h1>
        <div className="filters two">
          <select aria-label="Period" value={days} onChange={({ target }) => show({ days: target.value })}>
            {[...new Set([...PERIODS, days])].map((period) => (
              <option key={period} value={period}>
                {said.period(period)}
              </option>
            ))}
          </select>
          <RepoFilter value={repo} onChange={({ target }) => show({ repo: target.value })} />
        </div>
      </div>
      <Loaded query={stats}>{(data) => <Report stats={data} />}</Loaded>
    </>
  );
}
