import { toDatetime } from '../functions/datetime/convert.ts';
import type { Row, Table } from '../functions/mapping/table.ts';
import type { LogstoreRequest } from '../functions/resources/requests.ts';
import { RowSet } from '../functions/resources/rows.ts';
import type { LogGroup } from '../protocol/index.ts';
import { TAG_PREFIX } from '../query/events.ts';
import { Client, type Moment, type Pull, type Pulled } from '../remote/index.ts';
import { parseEndpoint } from '../workspace/endpoint.ts';
import { checkKey } from '../workspace/secrets.ts';
import { addWithinLimits } from './limits.ts';
import type { Loader, Reach } from './types.ts';

/** A date without a zone is in UTC. */
function momentOf(text: string): Moment {
  if (text === 'begin' || text === 'end') return text;
  return Math.floor(/^\d+(\.\d+)?$/.test(text) ? Number(text) : toDatetime(text, Date).instant);
}

/** Neighbours with the same fields go together. */
function pagesOf({ topic, source, tags, logs }: LogGroup): [string[], Row[]][] {
  const sharedNames = ['__topic__', '__source__', ...tags.map(([name]) => TAG_PREFIX + name)];
  const shared = [topic, source, ...tags.map(([, value]) => value)];
  const pages: [string[], Row[]][] = [];
  logs.forEach(({ time, names, values }, at) => {
    if (names !== logs[at - 1]?.names) pages.push([[...names, '__time__', ...sharedNames], []]);
    pages.at(-1)?.[1].push([...values, String(time), ...shared]);
  });
  return pages;
}

function pullerFor(request: LogstoreRequest, reach: Reach): (pull: Pull, signal: AbortSignal) => Promise<Pulled> {
  if (!request.endpoint) return (pull) => reach.pullOwn(pull);
  const access = {
    endpoint: parseEndpoint(request.endpoint),
    key: checkKey({ id: request.user, secret: request.secret, securityToken: request.securityToken }),
  };
  const client = new Client(async () => access);
  return (pull, signal) => client.pull(pull, signal);
}

/** Each read goes on from where the last one stopped, even if that one failed. */
export function logstoreLoader(request: LogstoreRequest, reach: Reach): Loader<Table> {
  const { project, logstore, rules } = request;
  const range = { project, logstore, from: momentOf(request.from), to: momentOf(request.to ?? 'end') };
  const pull = pullerFor(request, reach);
  const rows = new RowSet(rules);
  let cursors: Pull['cursors'] = {};
  return async (signal) => {
    // A table that is past a limit takes no more.
    addWithinLimits(rows, []);
    for (let page: Pulled | undefined; !page?.isDone;) {
      page = await pull({ ...range, cursors, ends: page?.ends }, signal);
      signal.throwIfAborted();
      if (rules.keys && Object.keys(page.ends).length > 1)
        throw new Error('primary_keys needs a logstore with one shard, as the logs of several have no order');
      addWithinLimits(rows, page.groups.flatMap(pagesOf));
      cursors = page.cursors;
    }
    return rows.table();
  };
}
