import { join } from "node:path";
import Libsql from "libsql";
import { until } from "../../support/scratch.js";

const NEVER = "9999-01-01T00:00:00.000Z";
const stateField = (path) => `(select json_extract(state, '$.${path}') from items where ref = new.ref)`;

/** An effect is kept queued by being put off, and an input, with all after it, by looking handled. */
const TRIGGERS = `
  create view stops as select title ->> 'ref' as ref, title ->> 'effect' as effect, title ->> 'input' as input,
    title ->> 'stage' as stage from (select title ->> '$' as title from local_tickets where repo = 'local:stops');
  create trigger keep_effect after insert on outbox
    when exists (select 1 from stops where ref = new.ref and effect = new.type
      and (stage is null or stage = ${stateField("stage")}))
    begin update outbox set not_before = '${NEVER}' where id = new.id; end;
  create trigger keep_input after insert on inbox
    when exists (select 1 from inbox where ref = new.ref and step = -1)
      or exists (select 1 from stops where ref = new.ref and (input = json_extract(new.body, '$.type')
        or input = json_extract(new.body, '$.result.type') and json_extract(new.body, '$.key') = ${stateField("awaiting.key")}))
    begin update inbox set step = -1 where id = new.id; end`;

const THAW = `
  drop trigger keep_effect; drop trigger keep_input; drop view stops;
  ${["items", "inbox", "journal"].map((table) => `delete from ${table} where ref like 'local:stops#%';`).join("")}
  delete from local_tickets where repo = 'local:stops'; delete from local_repos where name = 'local:stops';
  update outbox set not_before = null where not_before = '${NEVER}';
  update inbox set step = null where step = -1`;

/**
 * Stops items at chosen moments, by triggers in the SQLite store. Only the daemon may write to that while it runs, so
 * each moment is filed as a ticket of the repository `stops`.
 */
export function freezer({ box, loop }) {
  const dir = box.repo(undefined, "stops");
  const db = new Libsql(join(box.home, "store.db"));
  db.exec(TRIGGERS);
  const column = (text, ...values) => db.prepare(text).raw().all(values).flat();
  const queuedOf = (ref) => ({
    inputs: column(
      "select coalesce(body ->> '$.result.type', body ->> '$.type') from inbox where ref = ? and step = -1 order by id",
      ref,
    ),
    effects: column("select type from outbox where ref = ? and state = 'pending' order by id", ref),
  });
  const literal = (name) => `quote("${name}")`;

  return {
    queuedOf,
    column,
    stopAt: (ref, stop) => loop.client.create({ dir, title: JSON.stringify({ ref, ...stop }) }),
    hasQueued: (ref, type) => until(() => Object.values(queuedOf(ref)).flat().includes(type), 300_000),

    /** Takes the triggers away, and gives the store as SQL. */
    thaw() {
      db.exec(THAW);
      const rows = column("select name from sqlite_master where type = 'table'").flatMap((table) => {
        const values = column(`select name from pragma_table_info('${table}')`).map(literal).join(" || ',' || ");
        const inserts = column(`select ${values} from ${table}`).map((row) => `insert into ${table} values (${row})`);
        return table === "sqlite_sequence" ? ["delete from sqlite_sequence", ...inserts] : [inserts].flat();
      });
      const schema = column("select sql from sqlite_master where sql is not null and name != 'sqlite_sequence'");
      db.close();
      return ["begin", ...schema, ...rows, "commit", ""].join(";\n");
    },
  };
}
