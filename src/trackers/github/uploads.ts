import { linksIn } from "../../reading/links.js";
import type { Dialect } from "../forge/dialect.js";
import type { Repository } from "../forge/repository.js";
import { download, missingUpload } from "../http/download.js";
import { tolerate } from "../http/failures.js";
import { githubSite } from "./urls.js";

/** Today's paths, the older ones under a repository, and Enterprise Server's. */
const UPLOAD =
  /^\/(?:user-attachments\/(?:assets|files)|[\w.-]+\/[\w.-]+\/(?:assets|files)\/\d+|storage\/user\/\d+\/files)\/[^/]/;
const STORAGE = /^(?:[\w-]+\.githubusercontent\.com|github-production-[\w-]+\.s3\.amazonaws\.com)$/;

export function uploadsOf(repo: Repository): Dialect["attachment"] {
  const { http } = repo;
  const site = new URL(githubSite(http.root));
  const isOwnHost = ({ protocol, host }: URL) =>
    protocol === site.protocol &&
    (host === site.host || host.endsWith(`.${site.host}`) || (site.host === "github.com" && STORAGE.test(host)));

  /** A private repository's upload is refused to most tokens, but its rendered Markdown has a signed address. */
  async function signed(url: URL): Promise<URL | null> {
    const body = { text: `![](${url.href})`, mode: "gfm", context: repo.name };
    const page = await http.send("POST", "/markdown", { body, onlyReads: true }).catch(tolerate(403, 404));
    const addresses = linksIn(page?.text ?? "").flatMap((link) => URL.parse(link) ?? []);
    return addresses.find((address) => address.search && isOwnHost(address)) ?? null;
  }

  return async (link, maxBytes) => {
    const url = URL.parse(link);
    const isUpload =
      url?.origin === site.origin
        ? UPLOAD.test(url.pathname)
        : /^(?:(?:private-)?user-images|media)\./.test(url?.host ?? "");
    if (!url || !isUpload || !isOwnHost(url)) return null;
    const file = await download(http, url, { maxBytes, isOwnHost, signedInAt: site.origin });
    const other = file ? null : await signed(url);
    return (
      file ?? (other && (await download(http, other, { maxBytes, isOwnHost, signedInAt: null }))) ?? missingUpload()
    );
  };
}
