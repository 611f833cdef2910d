// What `run` and `check` do with a Scheduled SQL job.

import { once } from 'node:events';
import { constants } from 'node:os';
import path from 'node:path';
import { type InputOptions, parseBatch } from '../../engine/input/index.ts';
import { nowInSeconds } from '../../engine/jobs/clock.ts';
import { SqlPreview, type WindowPreview } from '../../engine/jobs/sql/preview.ts';
import { isJobsFault } from '../../engine/jobs/sql/window.ts';
import type { Code } from '../../engine/language/codes.ts';
import { type Diagnostic, hasErrors, type Severity } from '../../engine/language/diagnostic.ts';
import { formatDiagnostics } from '../../engine/language/excerpt.ts';
import { checkNames, checkQueryOf, checkSettings } from '../../engine/publish/checks.ts';
import { formatTime } from '../../engine/publish/settings.ts';
import { settingsOfSql } from '../../engine/publish/sql-job.ts';
import { figure } from '../../engine/runner/figure.ts';
import { DEFAULT_TARGET, fileNameOf } from '../../engine/runner/file-names.ts';
import { NoticeTally } from '../../engine/runner/notices.ts';
import { LogEvent } from '../../engine/runtime/event.ts';
import { JOB_FILE, QUERY_FILE, type SqlJob } from '../../engine/workspace/job.ts';
import { EXIT } from './exit.ts';
import { batchesOf, checkInputs, checkNotOutput, expandInputs, nameOfInput, STANDARD_INPUT } from './input.ts';
import { OutputFolder } from './output-folder.ts';
import type { RunOptions } from './run.ts';
import { noticeLine } from './run-report.ts';

const LOGS_IN_A_WRITE = 1000;

const counted = (count: number, noun: string): string => `${figure(count)} ${noun}${count === 1 ? '' : 's'}`;

function unplaced(severity: Severity, code: Code, message: string): Diagnostic {
  return { severity, code, message, span: { from: 0, to: 0 }, fixes: [], line: 1, column: 1 };
}

export function findingsOf(job: SqlJob): Diagnostic[] {
  const { definition } = job;
  const ofSettings = [...checkNames(definition), ...checkSettings(definition)];
  return [
    ...ofSettings.map(({ severity, message }) => unplaced(severity, 'bad-setting', message)),
    ...checkQueryOf(job),
  ];
}

export function findingsText({ folder, query }: SqlJob, diagnostics: readonly Diagnostic[]): string {
  const texts = diagnostics.map((found) => {
    const { severity, message, code, span } = found;
    const file = path.join(folder, code === 'bad-setting' ? JOB_FILE : QUERY_FILE);
    return span.to === 0 ? `${file}: ${severity}: ${message} [${code}]\n` : formatDiagnostics([found], query, file);
  });
  return texts.join('');
}

/** Ctrl+C would otherwise end the process without its `exit` event, and leave the temporary store behind. */
export function exitOnSignals(): void {
  for (const signal of ['SIGINT', 'SIGTERM']) process.off(signal, exitBy).on(signal, exitBy);
}

function exitBy(signal: NodeJS.Signals): void {
  process.exit(128 + constants.signals[signal]);
}

/** Runs each window that holds an event of the inputs. Faults of the input go to standard error. */
async function runWindows(
  job: SqlJob,
  inputs: readonly string[],
  options: InputOptions,
  take: (window: WindowPreview) => Promise<void> | void,
) {
  const tally = { read: 0, timeless: 0, windows: 0, rows: 0, isComplete: true };
  /** By message. */
  const failures = new Map<string, { from: number; count: number }>();
  async function* events() {
    for (const input of inputs) {
      const said = new NoticeTally();
      for await (const batch of batchesOf(input, options)) {
        const { events, notices } = parseBatch(batch);
        for (const notice of said.add(notices)) console.error(noticeLine(nameOfInput(input), notice));
        tally.read += events.length;
        for (const event of events) if (event.getNamed('__time__') === undefined) tally.timeless++;
        yield events;
      }
      if (said.all.some(({ level }) => level === 'error')) tally.isComplete = false;
    }
  }
  exitOnSignals();
  const settings = settingsOfSql(job);
  const preview = await SqlPreview.open();
  try {
    await preview.load(events(), nowInSeconds());
    if (tally.timeless)
      console.error(`The present time was given to ${counted(tally.timeless, 'event')} with no __time__.`);
    for (const [reason, count] of preview.refusals) console.error(`Left out ${counted(count, 'event')}: ${reason}`);
    if (preview.refusals.size > 0) tally.isComplete = false;
    for (const run of preview.runs(settings)) {
      tally.windows++;
      try {
        const window = await preview.window(settings, run);
        tally.rows += window.logs.length;
        await take(window);
      } catch (error) {
        if (!isJobsFault(error)) throw error;
        const { from, count } = failures.get(error.message) ?? { from: run.window.from, count: 0 };
        failures.set(error.message, { from, count: count + 1 });
      }
    }
  } finally {
    await preview.close();
  }
  const faults = Array.from(
    failures,
    ([message, { from, count }]) =>
      `${counted(count, 'window')} failed, the first from ${formatTime(from)}. ${message}`,
  );
  return { ...tally, faults };
}

/** Does `sluice run`, and gives its exit status. */
export async function runSqlJob(job: SqlJob, inputs: readonly string[], options: RunOptions): Promise<number> {
  if (options.follow) throw new Error('A Scheduled SQL job cannot follow files: its windows need all of their events.');
  const findings = findingsOf(job).filter(({ severity }) => severity !== 'hint');
  process.stderr.write(findingsText(job, findings));
  if (hasErrors(findings)) return EXIT.couldNotRun;
  const files = checkInputs(inputs, options);
  files.forEach(checkNotOutput);
  const folder = options.out === undefined ? undefined : new OutputFolder(options.out, options.force ?? false, files);
  if (!inputs.length && process.stdin.isTTY) console.error('Reading standard input; end it with Ctrl+D.');

  const write = async ({ logs }: WindowPreview) => {
    for (let at = 0; at < logs.length; at += LOGS_IN_A_WRITE) {
      const fields = logs.slice(at, at + LOGS_IN_A_WRITE).map((log) => LogEvent.fromEntries(log).toJson());
      const text = fields
        .map((json) => (folder ? `${json}\n` : `{"target":"${DEFAULT_TARGET}","fields":${json}}\n`))
        .join('');
      if (folder) folder.write(fileNameOf({}), [Buffer.from(text)]);
      else if (!process.stdout.write(text)) await once(process.stdout, 'drain');
    }
  };
  const { read, windows, rows, faults, isComplete } = await runWindows(
    job,
    inputs.length ? inputs : [STANDARD_INPUT],
    options,
    write,
  );
  for (const fault of faults) console.error(`${path.join(job.folder, QUERY_FILE)}: error: ${fault}`);
  if (folder?.leftovers().length) console.error(`Not from this run: ${folder.leftovers().join(', ')}.`);
  console.error(`${figure(read)} read, ${counted(windows, 'window')}, ${figure(rows)} delivered`);
  return isComplete && faults.length === 0 ? EXIT.done : EXIT.faults;
}

/** What `sluice check --sample` adds. */
export async function sampleFindings(job: SqlJob, sample: string, options: InputOptions): Promise<Diagnostic[]> {
  let missing: string[] | undefined;
  const { read, faults } = await runWindows(job, expandInputs([sample]), options, ({ missingFields }) => {
    missing = missingFields.filter((name) => missing?.includes(name) ?? true);
  });
  if (!read) console.error(`${nameOfInput(sample)} holds no events.`);
  return [
    ...faults.map((fault) => unplaced('warning', 'sample-fails', fault)),
    ...(missing ?? []).map((name) =>
      unplaced('warning', 'missing-field', `No event of the sample has the field "${name}".`),
    ),
  ];
}
