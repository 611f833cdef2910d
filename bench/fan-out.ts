// `node bench/fan-out.ts [CASE...]`: the peak resident memory of the service's process and of the job's process while
// a transformation splits each event into many pieces. It reads /proc, so it needs Linux.
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { Readable } from 'node:stream';
import { readBatches } from '../engine/input/index.ts';
import { Client, closeIdleConnections } from '../engine/remote/index.ts';
import { printTable, scratchFolder, until } from './measure.ts';
import { launchService } from './service.ts';

const DEFAULT_CASE = { eventCount: 64, pieceCount: 20_000, shardCount: 1, paddingBytes: 100, script: 'e_split("id")' };
const CASES: Record<string, Partial<typeof DEFAULT_CASE>> = {
  split: {},
  shards: { shardCount: 32 },
  topics: { eventCount: 16, script: 'e_split("id")\ne_set("__topic__", v("id"))' },
  padded: { paddingBytes: 1000 },
  'padded-shards': { paddingBytes: 1000, shardCount: 32 },
  largest: { eventCount: 3, paddingBytes: 12_000 },
};

const project = 'bench';
const key = { id: 'bench', secret: randomUUID() };
const env = { ...process.env, SLUICE_ACCESS_KEY_ID: key.id, SLUICE_ACCESS_KEY_SECRET: key.secret };
const directory = scratchFolder();

function readPeakMegabytes(pid: number | string | undefined): string {
  const [, kilobytes] = /VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8')) ?? [];
  return (Number(kilobytes) / 1000).toFixed(0);
}

async function measureCase(name: string): Promise<string[]> {
  if (!CASES[name]) throw new Error(`Unknown case "${name}"; expected one of ${Object.keys(CASES).join(', ')}.`);
  const { eventCount, pieceCount, shardCount, paddingBytes, script } = { ...DEFAULT_CASE, ...CASES[name] };
  const { url, pid, stop } = await launchService(path.join(directory, name), env);
  try {
    const client = new Client(async () => ({ endpoint: url, key }));
    const source = { project, logstore: 'source' };
    const sink = { name: 'out', project, logstore: 'out' };
    const job = { project, name: 'bench' };
    await client.createProject(project);
    await client.createLogstore({ ...source, shardCount });
    await client.createLogstore(sink);
    const id = Array.from({ length: pieceCount }, (_, index) => index).join();
    const line = Buffer.from(JSON.stringify({ id, padding: 'x'.repeat(paddingBytes) }));
    for (let count = 0; count < eventCount; count++)
      await client.import(source, readBatches(Readable.from([line]), 'input.jsonl'));
    const endCursors = await Promise.all(
      Array.from({ length: shardCount }, (_, shard) => client.jobs.cursor(source, shard, 'end')),
    );
    const idleMegabytes = readPeakMegabytes(pid);

    const configuration = { script, logstore: source.logstore, sinks: [sink] };
    await client.jobs.create(job, { name: job.name, type: 'ETL', configuration });
    const group = (await client.jobs.consumerGroup(source, (await client.jobs.find(job))?.scheduleId ?? '')) ?? '';
    const seconds = await until(async () => {
      const checkpoints = await client.jobs.checkpoints(source, group);
      return checkpoints.every(({ shard, checkpoint }) => checkpoint === endCursors[shard]);
    }, 200);
    const [jobPid] = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ');
    const peaks = [readPeakMegabytes(pid), readPeakMegabytes(jobPid)];
    const { total: failedCount } = await client.jobs.failedEvents(job, 1);
    const input = `${eventCount} x ${pieceCount} x ${paddingBytes} B`;
    return [name, input, String(shardCount), idleMegabytes, ...peaks, seconds.toFixed(1), String(failedCount)];
  } finally {
    closeIdleConnections();
    await stop();
  }
}

const rows = [['Case', 'Events x pieces', 'Shards', 'Idle, MB', 'Service, MB', 'Job, MB', 'Seconds', 'Failed']];
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(CASES))
  rows.push(await measureCase(name));
printTable(rows);
