import { describe, test } from "vitest";
import { startLinear } from "../../support/linear/index.js";
import { armByTriggers, chooseByList, killOnSharedAccount, planToMerge } from "./project-story.js";

describe.concurrent("with a ticket on Linear", () => {
  test("a plan is carried to a merge on Gitea, and the ticket is done", (context) => planToMerge(context, startLinear));

  test("on a shared account, a comment whose answer is lost to a kill is neither doubled nor read as hers", (context) =>
    killOnSharedAccount(context, startLinear, /PostComment/));

  test("an authorized person's label or assignment arms a loop, and moving the ticket to done ends it", (context) =>
    armByTriggers(context, startLinear));

  test("phases are chosen by a list in the reply", (context) => chooseByList(context, startLinear));
});
