import { structuredPatch } from 'diff';
import { type Finding, formatTime, type Plan, type Version } from '../../engine/publish/index.ts';
import type { MergeConflict } from '../../engine/publish/merge-versions.ts';
import { JOB_FILE, scriptFileOf } from '../../engine/workspace/job.ts';
import { printable } from './diff-report.ts';
import { table } from './query-table.ts';

const DIFF_OPTIONS = { context: 3, timeout: 5000 };

/** Blocks of lines, with a blank line between them. */
export const paragraphs = (...blocks: (string | false | undefined)[]): string => blocks.filter(Boolean).join('\n\n');

export const linesOf = (lines: readonly string[]): string => lines.map(printable).join('\n');

export function patchOf(file: string, before: string, after: string, [old, fresh]: [string, string]): string {
  if (before === after) return '';
  const hunks = structuredPatch(file, file, before, after, '', '', DIFF_OPTIONS)?.hunks;
  const lines = hunks?.flatMap((hunk) => [
    `@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`,
    ...hunk.lines.map((line) => line.replaceAll('\t', '    ')),
  ]);
  return linesOf([`--- ${file} (${old})`, `+++ ${file} (${fresh})`, ...(lines ?? ['Too much differs to be listed.'])]);
}

export function changesOf(before: Version, after: Version, labels: [string, string]): string {
  return paragraphs(
    patchOf(JOB_FILE, before.settings, after.settings, labels),
    patchOf(scriptFileOf(after.definition), before.script, after.script, labels),
  );
}

export function formatMergeConflict({ file, line, keyPath, ours, theirs, resolution }: MergeConflict): string {
  const location = line === undefined ? [file, keyPath].filter(Boolean).join(': ') : `${file}:${line}`;
  const state = resolution ? `, resolved as ${resolution}` : '';
  const lines = [`Conflict in ${location}${state}`, '<<<<<<< ours', ...ours, '=======', ...theirs, '>>>>>>> theirs'];
  return linesOf(lines.map((text) => text.replaceAll('\t', '    ')));
}

function adviceOf({ fix }: Finding, flags: string): string {
  if (fix?.kind === 'secret') return ` To save it: sluice secret set ${fix.name}${flags}`;
  if (fix?.kind !== 'key') return '';
  return ` To save it: sluice secret key ${fix.name}${fix.endpoint === 'Local' ? '' : ` --endpoint ${fix.endpoint}`}`;
}

/** `flags` are those that name the service on a command line. */
export function findingsText({ findings, kind }: Plan, flags: string): string {
  return linesOf(
    findings.map((finding) => {
      const { severity, line, message } = finding;
      const where = line === undefined ? '' : `${scriptFileOf({ kind })}:${line}: `;
      return `${where}${severity}: ${message}${severity === 'error' ? adviceOf(finding, flags) : ''}`;
    }),
  );
}

export function conflictText({ conflict, published, next }: Plan): string {
  if (!conflict || !published) return '';
  const when = formatTime(published.modifiedTime);
  if (conflict.base)
    return paragraphs(
      `Someone changed the job at ${when}:`,
      changesOf(conflict.base, published, ['as you last saw it', 'theirs']),
    );
  return paragraphs(
    `The service has a job of this name, last changed at ${when}, which was never pulled into this folder:`,
    next && changesOf(next, published, ['yours', 'theirs']),
  );
}

export function planText({ places, published, next, start, runs, secrets, tests, action, conflict }: Plan): string {
  const rows = places.map(({ name, endpoint, project, logstore, identity, state }) => [
    name,
    `${project}/${logstore}${endpoint ? ` on ${endpoint}` : ''}`,
    identity,
    state === 'unknown' ? 'not checked' : state,
  ]);
  return paragraphs(
    rows.length > 0 && table(['', 'logstore', 'access', 'state'], rows),
    published && next && !conflict && changesOf(published, next, ['published', 'new']),
    linesOf([
      ...(tests.passed + tests.failed > 0 ? [`Tests: ${tests.passed} passed, ${tests.failed} failed.`] : []),
      ...(secrets.length > 0 ? [`Secrets sent: ${secrets.join(', ')}.`] : []),
      ...(start && action !== 'none' ? [start.text] : []),
      ...(runs.length > 0 ? [`Runs: ${runs.map(({ startTime }) => formatTime(startTime)).join(', ')}.`] : []),
    ]),
  );
}

export function grantsText({ grants }: Plan): string {
  return paragraphs(
    ...grants.flatMap(({ identity, policy, trust }) => [
      `Policy for ${printable(identity)}:\n${policy}`,
      trust && `Trust for ${printable(identity)}:\n${trust}`,
    ]),
  );
}
