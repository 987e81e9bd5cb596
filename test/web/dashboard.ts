import { theLoop } from "../support/daemon.js";
import { built, scratch } from "../support/scratch.js";
import { scriptedAgent } from "../support/scripted-agent.js";
import { visit } from "./browser.js";

/** What a person does on a page. */
export function personAt(page) {
  const button = (name) => page.getByRole("button", { name, exact: true });
  return {
    button,
    press: (name) => button(name).click(),
    see: (text) => page.getByText(text).first().waitFor(),
    seeAlert: (text) => page.getByRole("alert").getByText(text).first().waitFor(),
    open: (name) => page.getByRole("tab", { name }).click(),
    goTo: (name) => page.getByRole("navigation", { name: "Pages" }).getByRole("link", { name }).click(),
    openItem: (ref) => page.evaluate((hash) => location.assign(hash), `#/item?${new URLSearchParams({ ref })}`),
    type: (label, text) => page.getByLabel(label).fill(text),
    seeStatus: (status) => page.getByRole("status").getByText(status).waitFor(),
    seeNode: (node, state) => page.locator(`[data-id="${node}"] .step-${state}`).waitFor(),
    /** A hidden tab gives up its event stream and reads nothing, so it goes stale. */
    hideTab: (hidden) =>
      page.evaluate((value) => {
        Object.defineProperty(document, "hidden", { value, configurable: true });
        Object.defineProperty(document, "visibilityState", { value: value ? "hidden" : "visible", configurable: true });
        document.dispatchEvent(new Event("visibilitychange", { bubbles: true }));
      }, hidden),
  };
}

/** A daemon and a visitor who has its token. The agent follows `rules`, or is the demo's. */
export async function dashboard({ rules, files, settings, env, box = scratch() } = {}) {
  const dir = box.repo(files);
  const agent = rules ? scriptedAgent(box, rules) : { command: [process.execPath, built("demo-agent.js")] };
  const config = { agents: { default: "scripted", define: { scripted: { command: agent.command } } }, ...settings };
  const loop = theLoop(box, config, { env });
  const { url, link } = await loop.start();
  /** On the same port, so that the open page finds it. */
  function startAgain() {
    loop.configure({ ...config, service: { port: Number(new URL(url).port) } });
    return loop.start();
  }
  const page = await visit(link);

  const you = {
    ...personAt(page),
    async file({ title, body = "" }, loopName) {
      await page.getByRole("link", { name: "New ticket" }).click();
      await you.type("Title", title);
      await you.type("Description", body);
      await you.type("Repository", dir);
      await page.getByRole("radio", { name: new RegExp(`^${loopName}`) }).check();
      await you.press("File ticket");
      await page.getByRole("heading", { level: 1, name: title }).waitFor();
    },
  };

  /** Files a ticket and arms it, away from the page. */
  async function arm(title, keyword = "the-loop do") {
    const { ref } = await loop.client.create({ dir, title });
    await loop.client.comment({ workItem: ref, body: keyword });
    return ref;
  }
  return { startAgain, box, dir, agent, loop, link, page, you, arm };
}
