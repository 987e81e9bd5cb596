/** Why a comment was read as it was, in words for its author. */
export const reasons = {
  command: (keyword: string) => `"${keyword}" opens a line, sentence, clause or bracket.`,
  noKeyword: "No keyword is among your own words. Quotes, code blocks and struck-out text are not read.",
  refused: (keywords: readonly string[]) =>
    `The comment holds ${keywords.map((keyword) => `"${keyword}"`).join(" and ")}. Give one command in a comment.`,
  mention: (keyword: string, place: "question" | "code" | "sentence") =>
    `"${keyword}" ${MENTION[place]}. To give the command, write it on a line of its own.`,

  changesRequested: (phrase: string) => `The comment states "${phrase}".`,
  approved: "The comment approves, and the rest is filler or pleasantries.",
  approvedWithComments: "The comment approves, and makes further remarks.",
  noVerdict: 'No clause is a plain verdict. Reply "approved" or "changes requested".',
  moreThanYes: 'The yes has other words beside it, which could be an objection. To approve, reply "approved".',
  qualified: (words: string) => `The approval is put in doubt by "${words}". To approve, reply "approved" by itself.`,

  own: "It carries the-loop's marker, so it is dropped unread.",
  signed: "The execute command signs the selection.",
  notSigned: "Only the execute command signs the selection.",
  goal: "It states a goal and at least one success criterion.",
  noGoal: 'It needs a "Goal", and "Success criteria" followed by a list.',

  done: "The reply declares completion, and the rest is filler or pleasantries.",
  noCompletion: 'The reply does not declare completion, so it goes to the agent. To finish, reply "done".',
  moreThanCompletion:
    'The reply says or asks more than that the work is finished, so it goes to the agent. To finish, reply "done" by itself.',
};

const MENTION = {
  question: "is followed by a question mark",
  code: "is in inline code that is not alone on its line",
  sentence: "stands inside a sentence",
};
