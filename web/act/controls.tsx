import type { Item } from "../../src/engine/views.js";
import { useAction } from "../data/use-action.js";
import { useViewer } from "../data/use-read.js";
import { stepsOf } from "../item/graph-layout.js";
import { Icon, type IconName } from "../ui/icon.js";
import { Problem } from "../ui/states.js";
import { ForceDialog, SkipDialog } from "./overrides.js";
import { type ActProps, PANEL_ID } from "./use-answer.js";

const LIVE: Item["status"][] = ["pending", "working", "waiting", "paused", "escalated"];

const COMMANDS: { command: string; name: string; icon: IconName; when: (item: Item) => boolean }[] = [
  {
    command: "pause",
    name: "Pause",
    icon: "pause",
    when: ({ status }) => ["pending", "working", "waiting"].includes(status),
  },
  // An item that asks to be resumed has that button beside the reason.
  {
    command: "resume",
    name: "Resume",
    icon: "play",
    when: ({ status, asks }) => status === "stopped" || (status === "paused" && asks?.kind !== "budget"),
  },
  { command: "stop", name: "Stop", icon: "stop", when: ({ status }) => LIVE.includes(status) },
];

const Control = ({ name, icon, ...button }: { name: string; icon: IconName; disabled?: boolean; onClick(): void }) => (
  <button type="button" className="button" {...button}>
    <Icon name={icon} />
    {name}
  </button>
);

function Command({ workItem, body, ...look }: { workItem: string; body: string; name: string; icon: IconName }) {
  const { run, busy, error } = useAction();
  const give = () =>
    run(async (operations, keyed) => {
      await operations.comment(keyed({ workItem, body }));
      document.getElementById(PANEL_ID)?.focus({ preventScroll: true });
    });
  return (
    <>
      <Control {...look} disabled={busy} onClick={give} />
      <Problem>{error}</Problem>
    </>
  );
}

export function Controls({ item, graph, review }: ActProps) {
  const { keywords, operator, authorized } = useViewer();
  const steps = graph ? stepsOf(graph, item) : [];
  const skippable = steps.filter(({ node, progress }) => node.skippable && !node.optIn && progress.state === "pending");
  const overrides = operator && steps.length > 0 && LIVE.includes(item.status);
  const { dialog } = review.draft;
  return (
    <>
      {COMMANDS.map(({ command, when, ...look }) => {
        const body = keywords[command];
        return authorized && body && when(item) && <Command key={command} workItem={item.ref} body={body} {...look} />;
      })}
      {overrides && skippable.length > 0 && (
        <Control name="Skip…" icon="skip" onClick={() => review.edit({ dialog: "skip" })} />
      )}
      {overrides && <Control name="Force…" icon="bolt" onClick={() => review.edit({ dialog: "force" })} />}
      {dialog === "skip" && <SkipDialog item={item} review={review} steps={skippable} />}
      {dialog === "force" && <ForceDialog item={item} review={review} steps={steps} />}
    </>
  );
}
