import { generateKeyPairSync } from "node:crypto";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { harness, logins } from "../forge/harness.js";
import { scratch, write } from "../scratch.js";
import { addCheckRun } from "./check-routes.js";
import { directGit } from "./direct-git.js";
import { installHooks } from "./git.js";
import { graphql } from "./graphql.js";
import { listen } from "./server.js";
import { addUpload } from "./uploads.js";
import { deliver } from "./webhooks.js";
import { appLogin, createWorld } from "./world.js";

let keys;

/**
 * A GitHub Enterprise Server of our own making, on loopback. It answers from the test's process, so the test must
 * not block on a child that calls it. It stops with the test; with `keep`, call `stop`.
 */
export async function startGitHub({ keep = false, drafts = true, signedCommits = false } = {}) {
  const space = scratch({ keep: true });
  const world = Object.assign(createWorld(space), { drafts, signedCommits });
  installHooks(space);
  const { wire, close } = await listen(world);

  async function stop() {
    close();
    space.remove();
    if (wire.unexpected.length > 0) throw new Error(`The stand-in could not answer:\n${wire.unexpected.join("\n")}`);
  }
  if (!keep) onTestFinished(stop);

  const setCheck = async (repo, commit, check) => addCheckRun(world, world.findRepo(repo.name), commit, check);
  const shared = harness({
    kind: "github",
    url: world.api,
    api: world.api,
    tokens: Object.fromEntries(logins.map((login) => [login, `token-of-${login}`])),
    space,
    more: { writeIntervalSeconds: 0 },
    dialect: {
      reviewEvents: { approved: "APPROVE", "changes-requested": "REQUEST_CHANGES", commented: "COMMENT" },
      inline: ({ side, startLine, ...rest }) => ({
        ...rest,
        side: side === "old" ? "LEFT" : "RIGHT",
        start_line: startLine,
      }),
      editableField: "maintainer_can_modify",
      dismissMethod: "PUT",
      inlinePaths: (pull) => ({ list: `/pulls/${pull}/comments`, edit: "/pulls/comments" }),
      hook: { events: ["*"] },
      merge: (call, path) => call("PUT", path, {}),
      setCheck,
      inlineComments: ({ list, at, pull }) => list(at(`/pulls/${pull}/comments`)),
      upload: ({ name, bytes }) => addUpload(world, name, bytes),
      async reply({ call, at, pull, comment, body }) {
        await call("POST", at(`/pulls/${pull}/comments/${comment.id}/replies`), { body });
      },
      async autoMerge({ call, at, pull, login }) {
        const variables = { id: (await call("GET", at(`/pulls/${pull}`))).node_id };
        graphql({
          world,
          login,
          body: { query: "enablePullRequestAutoMerge(input: {pullRequestId: $id})", variables },
        });
      },
      gitOf: (login) => directGit(world, login),
    },
  });

  return {
    ...shared,
    stop,
    site: world.site,
    /** All that it knows, for saving and loading. */
    world,

    /** The product's requests as { line, login, status }, where a line is `GET /repos/acme/shop?page=1`. Git's are here too. */
    requests: wire.requests,
    /** How much quota the product has spent. */
    spent: () => wire.spent,
    setQuota: (remaining) => Object.assign(wire, { limit: wire.spent + remaining }),
    /**
     * The next `times` requests whose line matches get `status`, with `headers` and `body`; 0 drops the connection.
     * With `lands`, each is carried out all the same.
     */
    failNext: (match, fault) => wire.faults.push({ match, times: 1, ...fault }),
    /** Runs `before`, and waits for it, ahead of the next request whose line matches. */
    beforeNext: (match, before) => wire.faults.push({ match, times: 1, before }),
    /** While on, the API and git answer the product with 503. The people in the test carry on. */
    outage: (down) => Object.assign(wire, { down }),
    /** Takes "checks", "statuses", "actions" or "workflows" from the product's credential. */
    deny: (permission) => world.denied.add(permission),
    /** From now on, the API says that only these people can read the repository. */
    setReaders: (repo, readers) => Object.assign(world.findRepo(repo.name), { readers }),
    /** Moves the forge's clock, back if negative. */
    advance: (seconds) => Object.assign(world, { skew: world.skew + seconds * 1000 }),
    /** What they wrote stays, with a null author, and their fork is gone. */
    deleteUser: (login) => world.deleted.add(login),
    /** `setCheck` with more to say: any conclusion as `state`, another `app` with its `summary`, or a null `log` for one that expired. */
    addCheckRun: setCheck,

    /** Moves a comment's `updated_at` without an edit, as GitHub sometimes does. */
    touchComment: (repo, id) => world.touch(world.findRepo(repo.name).comments.find((each) => each.id === Number(id))),

    /** Makes the owner of a pull request's fork an organization. */
    makeForkAnOrganizations(repo, number) {
      world.findRepo(repo.name).issues[number - 1].pull.from.isOrganizations = true;
    },
    /** A fine-grained token of the bot's. */
    fineGrainedToken() {
      world.tokens.set("github_pat_of-bot", { login: "bot", expiresAt: Number.POSITIVE_INFINITY });
      return "github_pat_of-bot";
    },

    transferIssue(from, number, to) {
      const issue = world.findRepo(from.name).issues[number - 1];
      issue.movedTo = `${to.name}/issues/${world.addIssue(world.findRepo(to.name), issue.author, issue).number}`;
    },

    /** Webhooks sent so far as { id, event, body, status }; `status` is null until the receiver has answered. */
    deliveries: world.deliveries,
    redeliver: deliver,

    /** The config for signing in as an App. Leave `env` out of the daemon's environment. */
    app({ tokenSeconds = 3600 } = {}) {
      keys ??= generateKeyPairSync("rsa", { modulusLength: 2048 });
      Object.assign(world.app, { publicKey: keys.publicKey, tokenSeconds });
      write(space.root, { "app.pem": keys.privateKey.export({ type: "pkcs1", format: "pem" }) });
      const github = {
        ...shared.settings.github,
        app: { id: world.app.id, privateKeyFile: join(space.root, "app.pem") },
      };
      return { login: appLogin, trackers: { github }, settings: { ...shared.settings, github } };
    },
    /** Every installation token given out so far stops working. */
    expireTokens() {
      for (const grant of world.tokens.values()) if (grant.login === appLogin) grant.expiresAt = 0;
    },
  };
}
