/** What the store says to people. */
export const words = {
  lost: (path: string, isEmpty: boolean, items: string) =>
    `The store ${path} is ${isEmpty ? "empty" : "missing"}, but ${items} holds the files of work items. Restore the store from a backup. To begin again with no items, move that folder away.`,
  cannotOpen: (path: string, why: string) =>
    `The store ${path} cannot be opened: ${why}. Check that its disk has room and that you may write to it, or restore it from a backup.`,
  damaged: "The store is damaged. Restore it from a backup.",
  diskFull: "The disk is full, so nothing was stored. Free some space, and the-loop goes on by itself.",
  newerSchema: (name: string, version: number, known: number) =>
    `${name} was written by a newer release of the-loop (schema ${version}; this one reads up to ${known}). Upgrade the-loop.`,
  newerFormat: "A newer release of the-loop has written to this store. Upgrade the-loop.",
};
