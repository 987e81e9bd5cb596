import type { ReactNode } from "react";

/** One colour of a chart. Each is also named in the legend and in the text beside the bar. */
export interface Series<Row> {
  name: string;
  color: string;
  of(row: Row): number;
}

interface Props<Row> {
  title: string;
  rows: Row[];
  series: Series<Row>[];
  label(row: Row): string;
}

const totalOf = <Row,>(row: Row, series: Series<Row>[]) => series.reduce((sum, { of }) => sum + of(row), 0);
const largest = <Row,>({ rows, series }: Props<Row>) => Math.max(1, ...rows.map((row) => totalOf(row, series)));

/** A row's parts, each as long as its share of `whole`. */
function Parts<Row>({ row, series, whole }: { row: Row; series: Series<Row>[]; whole: number }) {
  return series.map(
    ({ name, color, of }) =>
      of(row) > 0 && <span key={name} style={{ background: color, flexBasis: `${(100 * of(row)) / whole}%` }} />,
  );
}

function Chart<Row>({ title, series, children }: Props<Row> & { children: ReactNode }) {
  return (
    <figure className="card padded stack chart">
      <figcaption>
        <h2>{title}</h2>
        <span className="chart-legend">
          {series.map(({ name, color }) => (
            <small key={name}>
              <span style={{ background: color }} />
              {name}
            </small>
          ))}
        </span>
      </figcaption>
      {children}
    </figure>
  );
}

/** A stacked column for each row, from left to right. */
export function Columns<Row>(props: Props<Row>) {
  const { rows, series, label } = props;
  const whole = largest(props);
  const [first, last] = [rows[0], rows.at(-1)];
  return (
    <Chart {...props}>
      <div className="columns" data-top={whole}>
        {rows.map((row) => {
          const text = `${label(row)}: ${series.map(({ name, of }) => `${of(row)} ${name.toLowerCase()}`).join(", ")}`;
          return (
            <div key={label(row)} role="img" aria-label={text} title={text}>
              <Parts row={row} series={series} whole={whole} />
            </div>
          );
        })}
      </div>
      <p className="axis">
        <small>{first && label(first)}</small>
        <small>{last && label(last)}</small>
      </p>
    </Chart>
  );
}

/** A stacked bar for each row, with its figures in words. */
export function Bars<Row>({ value, none, ...props }: Props<Row> & { value(row: Row): string; none: string }) {
  const { rows, series, label } = props;
  const whole = largest(props);
  return (
    <Chart {...props}>
      {rows.length === 0 && <p className="muted">{none}</p>}
      {rows.map((row) => (
        <div key={label(row)} className="bar">
          <span>{label(row)}</span>
          <small>{value(row)}</small>
          <div>
            <Parts row={row} series={series} whole={whole} />
          </div>
        </div>
      ))}
    </Chart>
  );
}
