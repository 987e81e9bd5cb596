import { Fragment, useLayoutEffect, useRef } from "react";
import type { Transcript as Entries, ItemDetail } from "../../src/engine/views.js";
import { useConnection } from "../data/connection.js";
import { type Key, useRead } from "../data/use-read.js";
import { Markdown } from "../text/markdown.js";
import { withoutCodes } from "../text/plain.js";
import { Fold } from "../ui/fold.js";
import { Icon } from "../ui/icon.js";
import { Latest } from "../ui/latest.js";
import { Empty, Loaded } from "../ui/states.js";
import { Time } from "../ui/time.js";
import { words } from "../words.js";

function Entry({ entry: { kind, text } }: { entry: Entries["entries"][number] }) {
  switch (kind) {
    case "prompt":
    case "thought":
      return (
        <Fold summary={kind === "prompt" ? "Prompt" : "Thinking"}>
          <pre>{withoutCodes(text)}</pre>
        </Fold>
      );
    case "message":
      return <Markdown text={text} />;
    case "tool":
    case "note":
      return (
        <p className={`log-${kind}`}>
          <Icon name={kind === "tool" ? "terminal" : "flag"} />
          {withoutCodes(text)}
        </p>
      );
  }
}

function Log({ entries }: Pick<Entries, "entries">) {
  const log = useRef<HTMLDivElement>(null);
  const atEnd = useRef(true);
  useLayoutEffect(() => {
    if (atEnd.current && entries.length) log.current?.scrollTo(0, log.current.scrollHeight);
  }, [entries.length]);
  return (
    <div
      ref={log}
      className="card log"
      role="log"
      aria-label="Transcript"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so a keyboard must reach it.
      tabIndex={0}
      onScroll={({ currentTarget: box }) => {
        atEnd.current = box.scrollHeight - box.scrollTop - box.clientHeight < 40;
      }}
    >
      <Latest of={entries} step={300}>
        {(entry, at) => (
          <Fragment key={at}>
            {entry.node !== entries[at - 1]?.node && (
              <p className="log-node">
                <strong>{entry.node}</strong>
                <Time at={entry.at} />
              </p>
            )}
            <Entry entry={entry} />
          </Fragment>
        )}
      </Latest>
    </div>
  );
}

export function Transcript({ item: { ref, status } }: { item: ItemDetail }) {
  const { queries } = useConnection();
  const key: Key = ["item", ref, "transcript"];
  const transcript = useRead<Entries>(
    key,
    async (operations) => {
      let { entries, next } = queries.getQueryData<Entries>(key) ?? { entries: [], next: 0 };
      for (;;) {
        const page = await operations.transcript({ workItem: ref, after: next });
        if (page.entries.length === 0) return { entries, next };
        entries = entries.concat(page.entries);
        next = page.next;
      }
    },
    { refetchInterval: status === "working" ? 700 : 2500 },
  );
  return (
    <Loaded query={transcript}>
      {({ entries }) => (entries.length ? <Log entries={entries} /> : <Empty says={words.item.noTranscript} />)}
    </Loaded>
  );
}
