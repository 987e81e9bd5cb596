import { until } from "./scratch.js";

/** What Gitea's API cannot do: the things that a person does on its pages, and that a runner does. */

/** Presses Reply under an inline comment, signed in as a browser is. */
export async function replyOnPage({ site, login, password }, pullPath, comment, content) {
  const cookies = new Map();
  async function visit(path, form?) {
    const headers = { cookie: [...cookies].map((pair) => pair.join("=")).join("; ") };
    const body = form && new URLSearchParams({ _csrf: cookies.get("_csrf"), ...form });
    const response = await fetch(site + path, { method: form ? "POST" : "GET", redirect: "manual", headers, body });
    for (const cookie of response.headers.getSetCookie()) cookies.set(...cookie.split(";")[0].split("="));
    if (response.status >= 400) throw new Error(`${path} answered ${response.status}: ${await response.text()}`);
    await response.text();
  }
  await visit("/user/login");
  await visit("/user/login", { user_name: login, password });
  await visit(pullPath);
  await visit(`${pullPath}/files/reviews/comments`, {
    ...{
      origin: "timeline",
      single_review: "true",
      reply: comment.pull_request_review_id,
      path: comment.path,
      content,
    },
    side: comment.original_position ? "previous" : "proposed",
    line: comment.position || comment.original_position,
  });
}

/** Takes the repository's next Actions job as a runner does, and fails it with this log. */
export async function failNextJob(site, registrationToken, log) {
  async function call(method, body, runner = { uuid: "", token: "" }) {
    const headers = {
      "content-type": "application/json",
      "x-runner-uuid": runner.uuid,
      "x-runner-token": runner.token,
    };
    const url = `${site}/api/actions/runner.v1.RunnerService/${method}`;
    return (await fetch(url, { method: "POST", headers, body: JSON.stringify(body) })).json();
  }
  const { runner } = await call("Register", { name: "runner", token: registrationToken, labels: ["linux"] });
  const { id } = await until(async () => (await call("FetchTask", {}, runner)).task);
  const time = new Date().toISOString();
  await call(
    "UpdateLog",
    { taskId: id, rows: log.split("\n").map((content) => ({ time, content })), noMore: true },
    runner,
  );
  await call("UpdateTask", { state: { id, result: "RESULT_FAILURE", stoppedAt: time } }, runner);
}
