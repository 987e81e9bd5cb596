import type { Operations } from "../../engine/ports/operations.js";
import { HEARTBEAT_MS } from "../follow-stream.js";
import { problemOf } from "../problem.js";

/** The id of the journal's newest event, found by doubling a guess and then bisecting. */
async function newestId(operations: Operations): Promise<number> {
  let newest = 0;
  for (let stride = 1; stride >= 1; ) {
    const [event] = await operations.events({ after: newest + stride - 1, limit: 1 });
    if (event) newest = event.id;
    stride = event ? stride * 2 : Math.floor(stride / 4) || (stride > 1 ? 1 : 0);
  }
  return newest;
}

/** Server-sent events, each read from the journal only when the socket has taken the one before. */
export async function eventStream(
  operations: Operations,
  request: { workItem?: string; after?: number },
  closing: AbortSignal,
  isStillAdmitted = async () => true,
): Promise<ReadableStream<Uint8Array>> {
  const after = request.after ?? (await newestId(operations));
  const following = new AbortController();
  const events = operations.follow({ ...request, after }, following.signal)[Symbol.asyncIterator]();
  let heartbeat: NodeJS.Timeout;
  let end: () => void;

  function release() {
    clearInterval(heartbeat);
    closing.removeEventListener("abort", end);
    following.abort();
    events.return?.().catch(() => {});
  }

  return new ReadableStream({
    start(stream) {
      end = () => {
        release();
        stream.close();
      };
      if (closing.aborted) return end();
      closing.addEventListener("abort", end);
      // With this id a reader that is cut off before its first event misses nothing when it reconnects.
      stream.enqueue(Buffer.from(`id: ${after}\n\n`));
      heartbeat = setInterval(() => stream.desiredSize === 1 && stream.enqueue(Buffer.from(":\n\n")), HEARTBEAT_MS);
    },
    async pull(stream) {
      try {
        const { done, value } = await events.next();
        const isOver = done || !(await isStillAdmitted());
        if (following.signal.aborted) return;
        if (isOver) return end();
        stream.enqueue(Buffer.from(`id: ${value.id}\ndata: ${JSON.stringify(value)}\n\n`));
      } catch (error) {
        if (following.signal.aborted) return;
        stream.enqueue(Buffer.from(`event: problem\ndata: ${JSON.stringify(problemOf(error))}\n\n`));
        end();
      }
    },
    cancel: release,
  });
}
