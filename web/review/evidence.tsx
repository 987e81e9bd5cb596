import type { ItemDetail } from "../../src/engine/views.js";
import { count, shortCommit } from "../format.js";
import { Inline } from "../text/markdown.js";
import { Badge } from "../ui/badges.js";
import { Fold } from "../ui/fold.js";
import { Icon } from "../ui/icon.js";
import { words } from "../words.js";

type Evidence = NonNullable<ItemDetail["evidence"]>;
export type Finding = Evidence["findings"][number];

export function FindingText({ finding: { by, severity, state, text } }: { finding: Finding }) {
  return (
    <div className="finding">
      {state === "fixed" ? (
        <Badge look={["check", "good"]}>fixed</Badge>
      ) : (
        <Badge look={severity === "blocker" ? ["alert", "bad"] : ["flag", "warn"]}>{severity}</Badge>
      )}
      <span>
        <Inline text={text} /> <small>{by}</small>
      </span>
    </div>
  );
}

function Findings({ findings, onShow }: { findings: Finding[]; onShow: (path: string) => void }) {
  return (
    <ul>
      {findings.map((finding) => {
        const { by, file, line, text } = finding;
        return (
          <li key={`${by} ${file} ${line} ${text}`}>
            <FindingText finding={finding} />
            {file && (
              <button type="button" className="place" onClick={() => onShow(file)}>
                {line ? `${file}:${line}` : file}
              </button>
            )}
          </li>
        );
      })}
    </ul>
  );
}

function Tests({ tests }: Pick<Evidence, "tests">) {
  const said = words.evidence;
  const { result, failsWithoutChange } = tests;
  if (result === "not-run") return <Badge look={["dash", "plain"]}>{said.noTests}</Badge>;
  const counts = (["failed", "passed", "skipped"] as const).flatMap((name) =>
    tests[name] ? `${count(tests[name])} ${name}` : [],
  );
  return (
    <>
      <Badge look={result === "passed" ? ["check", "good"] : ["alert", "bad"]}>{words.item.tests[result]}</Badge>
      <span className="facts">
        {counts.length > 0 && <span>{counts.join(", ")}</span>}
        {failsWithoutChange && <span>{said.proven}</span>}
      </span>
      {failsWithoutChange === false && <Badge look={["alert", "warn"]}>{said.unproven}</Badge>}
    </>
  );
}

/** That nothing was found is worth saying only to someone who is asked to accept the code. */
export function hasEvidence({ evidence, asks, underReview }: ItemDetail): boolean {
  const isCodeUnderReview = (asks?.kind === "approval" || asks?.kind === "review") && underReview.length === 0;
  return (
    isCodeUnderReview || evidence.tests.result !== "not-run" || evidence.cautions.length + evidence.findings.length > 0
  );
}

/** What the daemon found out by itself about the commit, worst first. */
export function EvidenceCard({ evidence, onShow }: { evidence: Evidence; onShow: (path: string) => void }) {
  const { commit, tests, cautions, findings } = evidence;
  const open = (severity: Finding["severity"]) =>
    findings.filter((finding) => finding.state === "open" && finding.severity === severity);
  const fixed = findings.filter(({ state }) => state === "fixed");
  const [blockers, minor] = [open("blocker"), open("minor")];
  return (
    <section className="card padded stack close evidence" aria-labelledby="evidence">
      <header className="item-facts">
        <h2 id="evidence">Evidence</h2>
        <Tests tests={tests} />
        {commit && <code>{shortCommit(commit)}</code>}
      </header>
      {blockers.length > 0 && <Findings findings={blockers} onShow={onShow} />}
      {cautions.length > 0 && (
        <ul aria-label="Cautions">
          {cautions.map(({ kind, text }) => (
            <li key={`${kind} ${text}`} className="caution tone-warn">
              <Icon name="alert" />
              <span>
                <Inline text={text} />
              </span>
            </li>
          ))}
        </ul>
      )}
      {minor.length > 0 && <Findings findings={minor} onShow={onShow} />}
      {cautions.length + blockers.length + minor.length === 0 && <p className="muted">{words.evidence.clean}</p>}
      {fixed.length > 0 && (
        <Fold summary={words.evidence.fixed(fixed.length)}>
          <Findings findings={fixed} onShow={onShow} />
        </Fold>
      )}
    </section>
  );
}
