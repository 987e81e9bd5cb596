import { describe, test } from "vitest";
import { startJira } from "../../support/jira/index.js";
import { armByTriggers, chooseByList, killOnSharedAccount, planToMerge } from "./project-story.js";

describe.concurrent("with a ticket on Jira", () => {
  test("a plan is carried to a merge on Gitea, and the ticket is done", (context) => planToMerge(context, startJira));

  test("on a shared account, a comment whose answer is lost to a kill is neither doubled nor read as hers", (context) =>
    killOnSharedAccount(context, startJira, /^POST \/issue\/.*\/comment$/));

  test("an authorized person's label or assignment arms a loop, and moving the ticket to done ends it", (context) =>
    armByTriggers(context, startJira));

  test("phases are chosen by a list in the reply", (context) => chooseByList(context, startJira));
});
