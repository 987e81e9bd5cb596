import type { ReactNode } from "react";
import type { Viewer } from "../src/engine/views.js";
import { signOut } from "./data/access.js";
import type { Route } from "./data/route.js";
import { toggleTheme, useDark } from "./data/theme.js";
import { count } from "./format.js";
import { troublesOf, useHealth } from "./health/troubles.js";
import { Icon, type IconName } from "./ui/icon.js";
import { words } from "./words.js";

const IconButton = ({ icon, label, onClick }: { icon: IconName; label: string; onClick: () => void }) => (
  <button type="button" className="button quiet square" aria-label={label} title={label} onClick={onClick}>
    <Icon name={icon} />
  </button>
);

function HealthMark() {
  const { data } = useHealth();
  if (!data || (troublesOf(data).length === 0 && data.failing.length === 0)) return null;
  return (
    <span className="tone-warn tinted" role="img" aria-label="needs a look">
      <Icon name="alert" />
    </span>
  );
}

interface Props {
  page: Route["page"];
  needs: number;
  viewer: Viewer | undefined;
  online: boolean;
}

export function TopBar({ page, needs, viewer, online }: Props) {
  const dark = useDark();
  const tab = (to: Route["page"], name: string, mark?: ReactNode) => (
    <a href={`#/${to === "list" ? "" : to}`} aria-current={page === to ? "page" : undefined}>
      {name}
      {mark}
    </a>
  );
  const needsMark = needs > 0 && (
    <span className="count tone-warn">
      {count(needs)}
      <span className="unseen"> need you</span>
    </span>
  );
  return (
    <header className="top">
      <div className="top-bar">
        <a className="brand" href="#/">
          <img src="/icon.svg" alt="" width={24} height={24} />
          the-loop
        </a>
        <nav aria-label="Pages">
          {tab("list", "Work", needsMark)}
          {tab("stats", "Stats")}
          {tab("loops", "Loops")}
          {viewer?.operator && tab("health", "Health", <HealthMark />)}
        </nav>
        <span className={`live tone-${online ? "good" : "bad"}`}>
          <span className="wide-only">{online ? "Live" : "Offline"}</span>
        </span>
        {viewer?.login && (
          <span className="viewer">
            <Icon name="person" />
            <span>{viewer.login}</span>
          </span>
        )}
        <IconButton icon={dark ? "sun" : "moon"} label={dark ? "Light theme" : "Dark theme"} onClick={toggleTheme} />
        <IconButton icon="leave" label="Sign out" onClick={signOut} />
        {viewer?.operator && (
          <a className="button" href="#/new">
            <Icon name="plus" />
            <span className="wide-only">New ticket</span>
          </a>
        )}
      </div>
      {!online && (
        <p className="offline tone-warn" role="alert">
          {words.offline}
        </p>
      )}
    </header>
  );
}
