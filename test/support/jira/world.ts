/** Account ids come in two forms. The daemon is bot, and mallory may only read, file and comment. */
export const ACCOUNTS = {
  bot: { accountId: "712020:00000000-0000-4000-8000-0000000000b0", displayName: "Loop Bot" },
  alice: { accountId: "712020:00000000-0000-4000-8000-0000000000a1", displayName: "Alice Maintainer" },
  bob: { accountId: "5b0000000000000000000b0b", displayName: "Bob Reviewer" },
  mallory: { accountId: "5b00000000000000000000ee", displayName: "Mallory Stranger" },
};

export const emailOf = (login) => `${login}@example.com`;
export const tokenOf = (login) => `made-up-jira-token-of-${login}`;

/** Each status with its category, and those that the workflow lets an issue go to from it. */
export const WORKFLOW = {
  "To Do": { category: "new", next: ["Won't Do", "In Progress", "Done"] },
  "In Progress": { category: "indeterminate", next: ["Won't Do", "To Do", "In Review", "Done"] },
  "In Review": { category: "indeterminate", next: ["Won't Do", "In Progress", "Done"] },
  Done: { category: "done", next: ["To Do"] },
  "Won't Do": { category: "done", next: ["To Do"] },
};

export const ISSUE_TYPES = [
  { id: "10003", name: "Subtask", subtask: true },
  { id: "10001", name: "Task", subtask: false },
];

/** Jira writes times in the account's zone, and with no colon in the offset. */
export const zoned = (time) => new Date(time + 5.5 * 3_600_000).toISOString().replace("Z", "+0530");

const IN_GERMAN = { "To Do": "Zu erledigen", "In Progress": "In Arbeit", Done: "Fertig", Task: "Aufgabe" };

/** A reply as an account that is set to German gets it, unless the request insists on English. */
export function translated(reply, headers) {
  const insists = headers["accept-language"].startsWith("en") && headers["x-force-accept-language"] === "true";
  if (insists || !reply.body || Buffer.isBuffer(reply.body)) return reply;
  const inGerman = (key, value) => (key === "name" && IN_GERMAN[value]) || value;
  return { ...reply, body: JSON.parse(JSON.stringify(reply.body, inGerman)) };
}

export const statusOf = (name) => ({ name, statusCategory: { key: WORKFLOW[name].category } });

export const refusal = (status, message) => ({ status, body: { errorMessages: [message], errors: {} } });
export const invalid = (field, message) => ({ status: 400, body: { errorMessages: [], errors: { [field]: message } } });
