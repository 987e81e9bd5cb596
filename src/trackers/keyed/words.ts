/** What the operator is told about a project whose tickets are not with its code. */
export const words = {
  moved: (key: string, to: string) =>
    `${key} was moved, and is now ${to}. Stop any work on it here, and start it there.`,
  noStatus: (status: string, setting: string, known: string[]) =>
    `There is no status "${status}". Set the project's ${setting} to one of: ${known.join(", ")}.`,
  closingStatus: (status: string, phase: string) =>
    `The status "${status}" closes a ticket, which ends the work on it. Give the project's statuses.${phase} another.`,
  cannotMove: (key: string, status: string, reachable: string[]) =>
    `${key} cannot be moved to "${status}", only to: ${reachable.join(", ") || "nothing"}. Move it yourself, and change the workflow or the project's statuses in the config.`,
};
