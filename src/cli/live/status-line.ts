import { clearLine, cursorTo } from "node:readline";
import { forStream, oneLine, paint, say } from "../output.js";

const FRAMES = "◐◓◑◒";

/** A spinner on the terminal's last line. Unlike a prompt library's, it leaves Ctrl-C and standard input alone. */
class StatusLine {
  #shown = false;
  #suspended = false;

  show(text: string): void {
    if (!process.stderr.isTTY || this.#suspended) return;
    const frame = FRAMES[Math.floor(Date.now() / 150) % FRAMES.length] ?? "";
    this.clear();
    const line = paint("dim", oneLine(text).slice(0, (process.stderr.columns || 80) - 4));
    process.stderr.write(forStream(process.stderr, `${paint("cyan", frame)} ${line}`));
    this.#shown = true;
  }

  clear(): void {
    if (!this.#shown) return;
    cursorTo(process.stderr, 0);
    clearLine(process.stderr, 0);
    this.#shown = false;
  }

  /** Says a line that stays, above the spinner. */
  say(text: string): void {
    this.clear();
    say(text);
  }

  get isSuspended(): boolean {
    return this.#suspended;
  }

  /** Hides the spinner while `ask` uses the terminal. */
  async suspendFor<T>(ask: () => Promise<T>): Promise<T> {
    this.clear();
    this.#suspended = true;
    try {
      return await ask();
    } finally {
      this.#suspended = false;
    }
  }
}

export const statusLine = new StatusLine();
