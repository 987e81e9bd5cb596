import { createHash, randomBytes } from "node:crypto";
import type { Account } from "../engine/operations/caller.js";
import type { Database } from "./schema.js";

/** Who is signed in to the dashboard. Every machine that shares the store sees the same sessions. */
export interface Sessions {
  /** Gives the id for the cookie. */
  begin(account: Account, seconds: number): Promise<string>;
  /** Null once the session has expired or was ended. */
  accountOf(id: string): Promise<Account | null>;
  end(id: string): Promise<void>;
}

/** Only this is stored, so that a copy of the store signs nobody in. */
const digest = (id: string) => createHash("sha256").update(id).digest("hex");

export const createSessions = (db: Database): Sessions => ({
  async begin({ forge, login }, seconds) {
    const id = randomBytes(32).toString("base64url");
    const expires_at = new Date(Date.now() + seconds * 1000).toISOString();
    await db.deleteFrom("sessions").where("expires_at", "<=", new Date().toISOString()).execute();
    await db
      .insertInto("sessions")
      .values({ digest: digest(id), forge, login, expires_at })
      .execute();
    return id;
  },

  accountOf: async (id) =>
    (await db
      .selectFrom("sessions")
      .select(["forge", "login"])
      .where("digest", "=", digest(id))
      .where("expires_at", ">", new Date().toISOString())
      .executeTakeFirst()) ?? null,

  end: async (id) => void (await db.deleteFrom("sessions").where("digest", "=", digest(id)).execute()),
});
