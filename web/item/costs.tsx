import type { ItemDetail } from "../../src/engine/views.js";
import { cost, duration, tokens } from "../format.js";
import { Inline } from "../text/markdown.js";
import { StateBadge } from "../ui/badges.js";
import { Empty } from "../ui/states.js";
import { words } from "../words.js";

function Figures({ seconds, usage }: Pick<ItemDetail["progress"][number], "seconds" | "usage">) {
  return (
    <>
      <td>{seconds > 0 ? duration(seconds) : "–"}</td>
      <td className="wide-cell">{usage?.turns ?? "–"}</td>
      <td className="wide-cell">{usage ? tokens(usage) : "–"}</td>
      <td>{usage ? cost(usage) : "–"}</td>
    </>
  );
}

export function Costs({ item }: { item: ItemDetail }) {
  const rows = item.progress.filter(({ state }) => state !== "pending");
  if (rows.length === 0) return <Empty says={words.item.noProgress} />;
  return (
    <div className="card">
      <table className="table costs">
        <thead>
          <tr>
            <th scope="col">Node</th>
            <th scope="col">State</th>
            <th scope="col">Time</th>
            <th scope="col" className="wide-cell">
              Turns
            </th>
            <th scope="col" className="wide-cell">
              Tokens
            </th>
            <th scope="col">Cost</th>
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={row.node}>
              <th scope="row">
                {row.node}
                {row.note && (
                  <small>
                    <Inline text={row.note} />
                  </small>
                )}
              </th>
              <td>
                <StateBadge state={row.state} />
              </td>
              <Figures {...row} />
            </tr>
          ))}
        </tbody>
        <tfoot>
          <tr>
            <th scope="row">Total</th>
            <td />
            <Figures seconds={rows.reduce((sum, row) => sum + row.seconds, 0)} usage={item.usage} />
          </tr>
        </tfoot>
      </table>
    </div>
  );
}
