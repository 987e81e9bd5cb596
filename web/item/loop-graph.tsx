import { type Edge, Handle, MarkerType, type Node, type NodeProps, Position, ReactFlow } from "@xyflow/react";
import { useEffect, useRef } from "react";
import type { Graph, ItemDetail } from "../../src/engine/views.js";
import { duration } from "../format.js";
import { withoutMarks } from "../text/parse-markdown.js";
import { STATE } from "../ui/badges.js";
import { Icon } from "../ui/icon.js";
import { words } from "../words.js";
import { hasCaption, layOut, RETURN_LANE, type Step, stepsAhead, stepsOf } from "./graph-layout.js";

type StepNode = Node<{ step: Step; working: boolean }, "step">;

/** The state and who brought it about. The whole note is in the tooltip, and in the table of costs. */
function caption({ state, note }: Step["progress"]): string {
  const name = words.state[state];
  const brief =
    note &&
    withoutMarks(note)
      .replace("declaration of ", "")
      .replace(/ \(via .*| at [0-9a-f]{7}$/s, "");
  if (!brief) return name;
  return state === "passed" || brief.startsWith(name) ? brief : `${name}: ${brief}`;
}

function StepBox({ data: { step, working } }: NodeProps<StepNode>) {
  const { node, progress } = step;
  const { state, note, seconds } = progress;
  const [icon, tone] = STATE[state];
  return (
    <div
      className={`step step-${state} tone-${tone}`}
      title={withoutMarks([node.description, note].filter(Boolean).join("\n"))}
    >
      <Icon name={working && state === "current" ? "spinner" : icon} />
      <span className="step-text">
        <span className="step-name">{node.id}</span>
        <small className={hasCaption(progress) ? undefined : "unseen"}>{caption(progress)}</small>
      </span>
      {seconds >= 1 && <small>{duration(seconds).split(" ")[0]}</small>}
      {node.actor === "human" && (
        <span className="step-gate" role="img" aria-label="gate">
          <Icon name="person" />
        </span>
      )}
      <Handle id="in" type="target" position={Position.Top} isConnectable={false} />
      <Handle id="on" type="source" position={Position.Bottom} isConnectable={false} />
      <Handle id="again" type="target" position={Position.Right} isConnectable={false} />
      <Handle id="back" type="source" position={Position.Right} isConnectable={false} />
    </div>
  );
}

const nodeTypes = { step: StepBox };

/** Pixels kept in view under the current node, when the loop is taller than the window. */
const CONTEXT_BELOW = 160;

/** With no `item`, it draws the loop by itself. */
export function LoopGraph({ graph, item }: { graph: Graph; item?: ItemDetail }) {
  const { boxes, links, size } = layOut(graph, item ? stepsOf(graph, item) : stepsAhead(graph));
  const nodes = boxes.map(
    ({ step, ...box }): StepNode => ({
      ...box,
      id: step.node.id,
      type: "step",
      // Without `measured`, React Flow takes each refreshed node for a new one and drops its edges.
      measured: { width: box.width, height: box.height },
      data: { step, working: item?.status === "working" },
    }),
  );
  const edges = links.map(
    ({ id, from, to, on, back }): Edge => ({
      id,
      source: from,
      target: to,
      ariaLabel: `${from} to ${to}${back ? ` on ${on}` : ""}`,
      ...(back
        ? {
            type: "smoothstep",
            sourceHandle: "back",
            targetHandle: "again",
            className: "back",
            pathOptions: { offset: RETURN_LANE - 6, borderRadius: 8 },
            markerEnd: { type: MarkerType.ArrowClosed, color: "var(--edge)" },
          }
        : { type: "straight", sourceHandle: "on", targetHandle: "in" }),
    }),
  );

  const frame = useRef<HTMLElement>(null);
  const currentY = boxes.find(({ step }) => step.node.id === item?.currentNode)?.position.y ?? 0;
  useEffect(() => {
    frame.current?.scrollTo(0, currentY + CONTEXT_BELOW - frame.current.clientHeight);
  }, [currentY]);

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so a keyboard must reach it.
    <section ref={frame} className="loop-graph" aria-label={item ? "Progress" : "Steps"} tabIndex={0}>
      <div style={size}>
        <ReactFlow
          aria-label="The loop's nodes"
          nodes={nodes}
          edges={edges}
          nodeTypes={nodeTypes}
          nodesDraggable={false}
          nodesFocusable={false}
          edgesFocusable={false}
          elementsSelectable={false}
          panOnDrag={false}
          zoomOnScroll={false}
          zoomOnPinch={false}
          zoomOnDoubleClick={false}
          preventScrolling={false}
          panActivationKeyCode={null}
          deleteKeyCode={null}
          disableKeyboardA11y
          proOptions={{ hideAttribution: true }}
        />
      </div>
      <p className="legend">
        <Icon name="person" /> gate <span className="legend-back" /> sends work back
      </p>
    </section>
  );
}
