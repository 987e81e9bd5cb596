import { z } from "zod";
import type { TriggerSource } from "../../engine/ports/triggers.js";
import type { Dialect } from "./dialect.js";
import * as replies from "./replies.js";
import type { Repository } from "./repository.js";

export function triggerSource(repo: Repository, dialect: Dialect): TriggerSource {
  let known: string | undefined;
  const login = async () => (known ??= await dialect.login());

  return {
    login,
    events: dialect.ticketEvents,
    file: async (ticket) => (await repo.http.json("POST", repo.path("/issues"), replies.issue, ticket)).number,

    async filedByUs(since) {
      const us = (await login()).toLowerCase();
      const query = { state: "all", since: replies.stamp(Date.parse(since)) };
      const issues = await repo.list("/issues", z.array(replies.issue), query).all();
      return issues
        .filter(({ user, pull_request }) => !pull_request && user?.toLowerCase() === us)
        .map(({ number, body }) => ({ number, body }));
    },
  };
}
