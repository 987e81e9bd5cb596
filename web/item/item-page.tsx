import { useState } from "react";
import type { Item, ItemDetail } from "../../src/engine/views.js";
import { ActionPanel } from "../act/action-panel.js";
import { Controls } from "../act/controls.js";
import type { ActProps } from "../act/use-answer.js";
import { mediaStore, useStore } from "../data/store.js";
import { POLL_MS, useRead } from "../data/use-read.js";
import { Diff } from "../review/diff.js";
import { EvidenceCard, hasEvidence } from "../review/evidence.js";
import { type DiffProps, useArtifacts, useChanges } from "../review/material.js";
import { Icon } from "../ui/icon.js";
import { Empty, Loaded } from "../ui/states.js";
import { Tabs } from "../ui/tabs.js";
import { loopName, words } from "../words.js";
import { ArtifactFiles } from "./artifact-files.js";
import { Costs } from "./costs.js";
import { Heading } from "./heading.js";
import { LoopGraph } from "./loop-graph.js";
import { TestOutput } from "./test-output.js";
import { Thread } from "./thread.js";
import { Transcript } from "./transcript.js";
import { useReview } from "./use-review.js";

type Tab = "thread" | "transcript" | "artifacts" | "diff" | "tests" | "cost" | "loop";

const narrowScreen = mediaStore("(max-width: 860px)");

/** The page opens on what a person came for: the thing under review, or the work as it happens. */
function naturalTab({ asks, underReview, status }: ItemDetail): Tab {
  if (asks?.kind === "approval" || asks?.kind === "review") return underReview.length ? "artifacts" : "diff";
  return status === "working" ? "transcript" : "thread";
}

function Panel({ tab, item, graph, review, wanted }: ActProps & DiffProps & { tab: Tab }) {
  const artifacts = useArtifacts(item);
  switch (tab) {
    case "thread":
      return <Thread item={item} />;
    case "transcript":
      return <Transcript item={item} />;
    case "artifacts":
      return (
        <Loaded query={artifacts}>
          {({ files }) => <ArtifactFiles key={item.request} files={files} underReview={item.underReview} />}
        </Loaded>
      );
    case "diff":
      return <Diff item={item} review={review} wanted={wanted} />;
    case "tests":
      return <TestOutput tests={item.tests} />;
    case "cost":
      return <Costs item={item} />;
    case "loop":
      return graph ? <LoopGraph graph={graph} item={item} /> : <Empty says={words.item.noProgress} />;
  }
}

/** `next` is another work item that needs this person. */
function ItemView({ item, next }: { item: ItemDetail; next: Item | undefined }) {
  const { ref, loop, progress } = item;
  const narrow = useStore(narrowScreen);
  const review = useReview(item);
  const { data: graph } = useRead(
    ["fixed", ref, "graph", loop, progress.map(({ node }) => node)],
    (operations) => operations.graph({ workItem: ref }),
    { enabled: loop !== null },
  );
  const [artifacts, changes] = [useArtifacts(item).data, useChanges(item).data];

  // A person's choice of tab holds until they are asked something new.
  const [choice, setChoice] = useState<{ tab: Tab; since: string | undefined; wanted?: { path: string } }>();
  const holds = choice && (!item.asks || item.asks.since === choice.since) && (narrow || choice.tab !== "loop");
  const tab = holds ? choice.tab : naturalTab(item);
  const choose = (id: Tab, wanted?: { path: string }) => setChoice({ tab: id, since: item.asks?.since, wanted });

  const tally = (amount = 0) => amount > 0 && <span className="count">{amount}</span>;
  const testMark = item.tests && (
    <span className={`tinted tone-${item.tests.result === "passed" ? "good" : "bad"}`}>
      <Icon name={item.tests.result === "passed" ? "check" : "alert"} />
    </span>
  );

  const props = { item, graph, review };
  return (
    <>
      <Heading item={item} next={next}>
        <Controls {...props} />
      </Heading>
      <div className={`item ${graph && !narrow ? "with-graph" : ""}`}>
        {hasEvidence(item) && <EvidenceCard evidence={item.evidence} onShow={(path) => choose("diff", { path })} />}
        <ActionPanel {...props} description={graph?.nodes.find(({ id }) => id === item.currentNode)?.description} />
        <Tabs<Tab>
          label="Views of this work item"
          selected={tab}
          onSelect={choose}
          tabs={[
            ...(narrow ? [{ id: "loop" as const, name: "Loop" }] : []),
            { id: "thread", name: "Thread" },
            { id: "transcript", name: "Transcript" },
            { id: "artifacts", name: "Artifacts", mark: tally(artifacts?.files.length) },
            { id: "diff", name: "Diff", mark: tally(changes?.files.length) },
            { id: "tests", name: "Tests", mark: testMark },
            { id: "cost", name: "Cost" },
          ]}
        >
          <Panel {...props} tab={tab} wanted={holds ? choice.wanted : undefined} />
        </Tabs>
        {graph && !narrow && (
          <div className="rail">
            <h2>{loopName(graph.name)} loop</h2>
            <LoopGraph graph={graph} item={item} />
          </div>
        )}
      </div>
    </>
  );
}

export function ItemPage({ workItem, next }: { workItem: string; next: Item | undefined }) {
  const item = useRead<ItemDetail>(["item", workItem], (operations) => operations.show({ workItem }), {
    refetchInterval: ({ state }) => (state.data?.settled === false ? 1000 : POLL_MS),
    // What was asked at an earlier visit is not put to the person again.
    gcTime: 0,
  });
  return <Loaded query={item}>{(data) => <ItemView item={data} next={next} />}</Loaded>;
}
