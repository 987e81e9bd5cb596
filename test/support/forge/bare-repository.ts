import { execFileSync, spawn } from "node:child_process";

// The real git behind a stand-in.

const data = (text) => `data ${Buffer.byteLength(text)}\n${text}`;

function change([path, content]) {
  const quoted = JSON.stringify(path);
  if (content === null) return `D ${quoted}`;
  return typeof content === "string"
    ? `M 100644 inline ${quoted}\n${data(content)}`
    : `M 160000 ${content.submodule} ${quoted}`;
}

/** Takes one process, where a clone and a push take a dozen. */
export function commitInto(cwd, env, { login, branch, files, message, parent }) {
  const lines = [
    `commit refs/heads/${branch}`,
    `committer ${login} <${login}@example.com> now`,
    data(message),
    ...(parent ? [`from ${parent}`] : []),
    ...Object.entries(files).map(change),
  ];
  execFileSync("git", ["fast-import", "--quiet", "--date-format=now"], { cwd, env, input: `${lines.join("\n")}\n` });
}

/** Answers a request of git's smart HTTP, by git's own CGI program. */
export async function gitBackend({ request, url, login, bytes }, dir, path, settings, env) {
  const backend = spawn("git", [...settings, "http-backend"], {
    stdio: ["pipe", "pipe", "ignore"],
    env: {
      ...env,
      GIT_PROJECT_ROOT: dir,
      GIT_HTTP_EXPORT_ALL: "1",
      GIT_PROTOCOL: request.headers["git-protocol"] ?? "",
      PATH_INFO: path,
      QUERY_STRING: url.search.slice(1),
      REQUEST_METHOD: request.method,
      REMOTE_USER: login,
      CONTENT_TYPE: request.headers["content-type"] ?? "",
      HTTP_CONTENT_ENCODING: request.headers["content-encoding"] ?? "",
    },
  });
  backend.stdin.on("error", () => {}).end(bytes);
  const output = Buffer.concat(await backend.stdout.toArray());
  const split = output.indexOf("\r\n\r\n");
  const lines = output.subarray(0, split).toString().split("\r\n");
  const { Status = "200", ...headers } = Object.fromEntries(lines.map((line) => line.split(": ")));
  return { status: Number.parseInt(Status, 10), body: output.subarray(split + 4), headers };
}
