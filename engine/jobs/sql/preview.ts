import { rmSync } from 'node:fs';
import { mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { Entries } from '../../preview/types.ts';
import { decodeLogGroup } from '../../protocol/decode.ts';
import { TAG_PREFIX } from '../../query/events.ts';
import { Grouper, SLUICE_LIMITS } from '../../remote/groups.ts';
import type { LogEvent } from '../../runtime/event.ts';
import { type Run, runsReading } from '../../schedule/index.ts';
import { openStore, type Store } from '../../store/index.ts';
import type { KeyedGroup } from '../../store/joining.ts';
import { planOf, type SqlSettings } from './plan.ts';
import { queryWindow, type WindowResult } from './window.ts';

export interface WindowPreview extends Run, Pick<WindowResult, 'processedRows' | 'resultRows' | 'missingFields'> {
  /** What the job would write, `__time__` first. A service adds the tags that name the job and the instance. */
  logs: Entries[];
}

type Batches = Iterable<readonly LogEvent[]> | AsyncIterable<readonly LogEvent[]>;

const PROJECT = 'preview';
/** The job's source may have a name that no store takes. */
const SAMPLE = { project: PROJECT, logstore: 'sample' };

/**
 * Runs a job's windows on a sample, in a temporary store. Like any store it needs a process's main thread,
 * so it cannot run in a worker. Close it when done.
 */
export class SqlPreview {
  readonly #store: Store;
  readonly #remove: () => void;
  readonly #times = new Set<number>();
  /** Why a logstore would not take some of the sample's events, and how many. */
  readonly refusals = new Map<string, number>();

  static async open(): Promise<SqlPreview> {
    const folder = await mkdtemp(path.join(tmpdir(), 'sluice-sql-'));
    const remove = () => {
      process.off('exit', remove);
      rmSync(folder, { recursive: true, force: true });
    };
    process.on('exit', remove);
    const store = await openStore(folder);
    await store.catalog.createProject({ name: PROJECT, description: '', owner: '' });
    await store.catalog.createLogstore({ ...SAMPLE, retentionDays: 3650, shardCount: 1 });
    return new SqlPreview(store, remove);
  }

  private constructor(store: Store, remove: () => void) {
    this.#store = store;
    this.#remove = remove;
  }

  /** Replaces the sample. `now`, in seconds, is the time of an event that has no `__time__`. */
  async load(batches: Batches, now: number, signal?: AbortSignal): Promise<void> {
    const { catalog, logs } = this.#store;
    await catalog.deleteLogstore(SAMPLE);
    await catalog.createLogstore({ ...SAMPLE, retentionDays: 3650, shardCount: 1 });
    this.#times.clear();
    this.refusals.clear();
    const grouper = new Grouper(SLUICE_LIMITS);
    const store = async () => {
      const groups = grouper.take().map(({ body }) => decodeLogGroup(body));
      for (const group of groups) for (const { time } of group.logs) this.#times.add(time);
      await logs.append(groups.map((group) => ({ ...SAMPLE, group })));
    };
    for await (const events of batches) {
      signal?.throwIfAborted();
      for (const event of events) {
        const refusal = grouper.add(event, now);
        if (refusal) this.refusals.set(refusal, (this.refusals.get(refusal) ?? 0) + 1);
      }
      while (grouper.hasFullLoad) await store();
    }
    await store();
  }

  /** The runs, in order, whose windows hold an event of the sample. The job's range is ignored. */
  runs(settings: SqlSettings): Iterable<Run> {
    return runsReading(planOf(settings).schedule.withoutRange(), Uint32Array.from(this.#times).sort());
  }

  /** Rejects with what would fail the instance. `now()` gives the run's start. */
  async window(settings: SqlSettings, run: Run, signal?: AbortSignal): Promise<WindowPreview> {
    const plan = planOf(settings);
    const { logs } = this.#store;
    const sample = { ...logs, openQuery: (_: unknown, range: Run['window']) => logs.openQuery(SAMPLE, range) };
    const request = { project: PROJECT, ...run.window, signal, now: run.startTime * 1000 };
    const { groups, processedRows, resultRows, missingFields } = await queryWindow(sample, plan, request);
    return { ...run, processedRows, resultRows, missingFields, logs: groups.flatMap(entriesOf) };
  }

  async close(): Promise<void> {
    await this.#store.close().finally(this.#remove);
  }
}

function entriesOf({ group: { topic, source, tags, logs } }: KeyedGroup): Entries[] {
  const shared = [
    ...Object.entries({ __topic__: topic, __source__: source }).filter(([, value]) => value !== ''),
    ...tags.map(([name, value]) => [TAG_PREFIX + name, value] as const),
  ];
  return logs.map(({ time, nanos, names, values }) => [
    ['__time__', String(time)],
    ...(nanos ? [['__time_ns_part__', String(nanos)] as const] : []),
    ...names.map((name, at) => [name, values[at] as string] as const),
    ...shared,
  ]);
}
