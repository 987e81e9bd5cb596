import { once } from "node:events";

/** Work whose result several items need, and that only one of them should do at a time. */
export class SharedWork {
  private readonly underWay = new Map<string, Promise<unknown>>();

  /**
   * Runs `work` once no other is under way for `key`. It should first look for a result that the other left: there may
   * be none, since that item may have been stopped.
   */
  async run<T>(key: string, signal: AbortSignal, work: () => Promise<T>): Promise<T> {
    while (this.underWay.has(key)) {
      signal.throwIfAborted();
      await Promise.race([this.underWay.get(key), once(signal, "abort")]);
    }
    const result = work().finally(() => this.underWay.delete(key));
    this.underWay.set(
      key,
      result.catch(() => {}),
    );
    return result;
  }
}
