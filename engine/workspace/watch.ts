import { stat } from 'node:fs/promises';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseDefinition } from './definition.ts';
import { readText, resolveInside } from './files.ts';
import { filesIn, JOB_FILE, listJobs, QUERY_FILE, RULES_FILE, SAMPLES_FOLDER } from './job.ts';
import { optionsFileOf } from './sample-options.ts';

const POLL_MILLISECONDS = 200;
/** A sample that never stops growing must not hide other changes. */
const MOST_UNSETTLED_POLLS = 10;

/**
 * Yields at the start, and after each change to the list of jobs or to one job's files, once it has settled.
 * It polls: a watch by the system is lost when an editor or git replaces the file or its folder.
 */
export async function* changesIn(root: string, job: string | undefined, signal?: AbortSignal): AsyncGenerator<void> {
  let fixtures = { stamp: '', files: [] as string[] };
  const inJob = (file: string): Promise<string> => resolveInside(root, path.resolve(root, job ?? '', file));

  const stampOf = (file: string): Promise<string> =>
    inJob(file)
      .then((found) => stat(found))
      .then(({ ino, size, mtimeMs, ctimeMs }) => `${file} ${ino} ${size} ${mtimeMs} ${ctimeMs}`)
      .catch(() => '');

  async function fixtureFiles(): Promise<string[]> {
    const definition = parseDefinition(await readText(await inJob(JOB_FILE)), JOB_FILE);
    if (definition.kind !== 'transformation') return [];
    return Object.values(definition.fixtures ?? {}).flatMap((files) => Object.values(files));
  }

  // Whoever reads the job reports its faults. Here a fault is only one more state.
  async function look(): Promise<string> {
    const jobs = await listJobs(root).catch(() => undefined);
    if (job === undefined || !jobs?.includes(job)) return JSON.stringify([jobs]);
    const stamp = await stampOf(JOB_FILE);
    if (stamp !== fixtures.stamp) fixtures = { stamp, files: await fixtureFiles().catch(() => []) };
    const samples = await inJob(SAMPLES_FOLDER)
      .then(filesIn)
      .catch(() => []);
    const files = [
      RULES_FILE,
      QUERY_FILE,
      ...fixtures.files,
      ...fixtures.files.map(optionsFileOf),
      ...samples.map((name) => path.join(SAMPLES_FOLDER, name)),
    ];
    return JSON.stringify([jobs, stamp, await Promise.all(files.map(stampOf))]);
  }

  let reported = await look();
  let seen = reported;
  let unsettled = 0;
  yield;
  while (!signal?.aborted) {
    await sleep(POLL_MILLISECONDS);
    const before = seen;
    seen = await look();
    if (seen === reported || (seen !== before && ++unsettled < MOST_UNSETTLED_POLLS)) continue;
    [reported, unsettled] = [seen, 0];
    yield;
  }
}
