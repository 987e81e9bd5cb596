import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useConnection } from "../data/connection.js";
import { useStore } from "../data/store.js";
import { Inline } from "../text/markdown.js";
import { words } from "../words.js";
import { Icon } from "./icon.js";

export function Empty({ says: [title, advice], children }: { says: readonly [string, string]; children?: ReactNode }) {
  return (
    <div className="empty">
      <strong>{title}</strong>
      <p>
        <Inline text={advice} />
      </p>
      {children}
    </div>
  );
}

interface NoticeProps {
  tone: "good" | "warn" | "bad";
  action?: [name: string, onClick: () => void];
  children: ReactNode;
}

export function Notice({ tone, action, children }: NoticeProps) {
  return (
    <div className={`notice tone-${tone}`} role={tone === "good" ? undefined : "alert"}>
      <Icon name={tone === "good" ? "check" : "alert"} />
      <div>{children}</div>
      {action && (
        <button type="button" className="button" onClick={action[1]}>
          {action[0]}
        </button>
      )}
    </div>
  );
}

export function Problem({ children }: { children: string | null | undefined }) {
  return (
    children && (
      <Notice tone="bad">
        <Inline text={children} />
      </Notice>
    )
  );
}

/** What was read for this query's own key, or else why there is nothing. What could not be read again says so. */
export function Loaded<T>({ query, children }: { query: UseQueryResult<T>; children: (data: T) => ReactNode }) {
  const online = useStore(useConnection().online);
  const { data, error, isPlaceholderData, refetch } = query;
  if (data !== undefined && (online || !isPlaceholderData)) {
    return (
      <>
        {error && online && (
          <Notice tone="warn" action={["Try again", () => refetch()]}>
            {words.outOfDate} <Inline text={error.message} />
          </Notice>
        )}
        {children(data)}
      </>
    );
  }
  if (online && !error) return <p className="empty loading">{words.loading}</p>;
  return (
    <div role="alert">
      <Empty says={[words.unreadable, error?.message ?? words.noAnswer]}>
        <button type="button" className="button" onClick={() => refetch()}>
          Try again
        </button>
      </Empty>
    </div>
  );
}
