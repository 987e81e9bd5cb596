import { type Connection, type ConnectOptions, connect } from "../server/connect.js";
import { announcedHolder } from "../server/lock.js";
import type { Options } from "./options.js";

export type { Connection };

/** Whether this very process holds the store, and so runs the agents. */
export const isHolder = ({ home }: Connection): boolean => announcedHolder(home)?.pid === process.pid;

/** Holds the store, or goes through whoever holds it, for as long as `use` runs. */
export async function withConnection<T>(
  { config, env = process.env, askPermission }: Pick<Options, "config"> & Partial<ConnectOptions>,
  use: (connection: Connection) => Promise<T>,
): Promise<T> {
  const connection = await connect({ env, configFile: config, askPermission });
  try {
    return await use(connection);
  } finally {
    await connection.close();
  }
}

/** The same, with the ref that `item` means. */
export const withItem = <T>(
  options: Options,
  item: string,
  use: (connection: Connection, workItem: string) => Promise<T>,
): Promise<T> =>
  withConnection(options, async (connection) => {
    const { ref } = await connection.operations.resolve({ item, dir: options.repo, pr: options.pr });
    return use(connection, ref);
  });
