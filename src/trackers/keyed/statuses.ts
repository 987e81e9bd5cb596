import type { ProjectSettings } from "../../config/tracker-schema.js";
import type { Tracker } from "../../engine/ports/tracker.js";
import { words } from "./words.js";

export interface Status {
  name: string;
  /** A ticket in it counts as closed. */
  closes: boolean;
}

type Settings = () => ProjectSettings | undefined;

/** `move` puts an open ticket in the status of that name, and leaves a closed one alone. */
export const movingBy = (
  settings: Settings,
  move: (number: number, status: string) => Promise<void>,
): Pick<Tracker, "showPhase" | "finish"> => ({
  async showPhase(number, phase) {
    const statuses: Record<string, string | undefined> = settings()?.statuses ?? {};
    const status = statuses[phase];
    if (status) await move(number, status);
  },
  async finish(number) {
    const status = settings()?.doneStatus;
    if (status) await move(number, status);
  },
});

export const named = <T extends { name: string }>(all: T[], name: string): T | undefined =>
  all.find((each) => each.name.toLowerCase() === name.toLowerCase());

/** What is wrong with the statuses that the config names, given those that the project has. */
export function statusLacks(settings: ProjectSettings | undefined, known: Status[]): string[] {
  const { statuses = {}, doneStatus } = settings ?? {};
  const names = [...new Set(known.map(({ name }) => name))];
  const ofPhases = Object.entries(statuses).flatMap(([phase, name]) => {
    const status = named(known, name);
    if (!status) return words.noStatus(name, `statuses.${phase}`, names);
    return status.closes ? words.closingStatus(name, phase) : [];
  });
  return [
    ...ofPhases,
    ...(doneStatus && !named(known, doneStatus) ? [words.noStatus(doneStatus, "doneStatus", names)] : []),
  ];
}
