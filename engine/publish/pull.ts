import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { bindingOf } from '../workspace/connections.ts';
import { type JobDefinition, parseDefinition } from '../workspace/definition.ts';
import { applyDefinition, printDefinition } from '../workspace/edit-definition.ts';
import { readText, resolveInside, saveFile, sluiceHome } from '../workspace/files.ts';
import { JOB_FILE, scriptFileOf } from '../workspace/job.ts';
import { resave, withLineFeeds } from '../workspace/resave.ts';
import { saveSecret } from '../workspace/secrets.ts';
import { slotsOf } from './credentials.ts';
import { contextOf, localVersion, publishedVersion, snapshotOf } from './draft.ts';
import { digestOf, fromWire, sameVersion } from './from-wire.ts';
import { folderKey, historyOf, recordVersion } from './history.ts';
import { withoutLiteralSecrets } from './literal-secrets.ts';
import { mergeValues } from './merge.ts';
import { isValidDefinition, mergeVersions, type Resolutions } from './merge-versions.ts';
import { PublishError, refOf, requireJob, type Service } from './service.ts';
import type { JobRef, PullResult } from './types.ts';

interface PullOptions {
  /** Nothing outside it is read or written. There is no such bound if it is omitted. */
  root?: string;
  /** Takes the service's version over local edits, and keeps a copy of them. */
  overwrite?: boolean;
  resolutions?: Resolutions;
  dryRun?: boolean;
}

/** `wanted`, with the file's fixtures and its own spelling of the settings that stay. */
function spelt(wanted: JobDefinition, mine: JobDefinition, inFile: JobDefinition): JobDefinition {
  const own = mergeValues(mine, wanted, inFile);
  return isValidDefinition(own) ? own : { ...wanted, ...('fixtures' in inFile && { fixtures: inFile.fixtures }) };
}

async function keepCopy(ref: JobRef, files: PullResult['files']): Promise<string> {
  const folder = path.join(sluiceHome(), 'replaced', `${new Date().toISOString().replaceAll(':', '')}-${ref.name}`);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  for (const { name, before } of files) await saveFile(path.join(folder, name), before);
  return folder;
}

/**
 * Writes a published job into `folder`, which the caller chooses: nothing that the service sends names a file.
 * Local edits since the last pull or publish are merged with the service's. While a conflict is unresolved, nothing is written.
 */
export async function pull(
  service: Service,
  ref: JobRef,
  folder: string,
  options: PullOptions = {},
): Promise<PullResult> {
  const { connection } = service;
  const job = { ...(await requireJob(service, ref)), name: ref.name };
  const locate = async (name: string) =>
    options.root === undefined ? path.join(folder, name) : resolveInside(options.root, path.resolve(folder, name));
  const read = async (name: string) => {
    const file = await locate(name);
    return existsSync(file) ? withLineFeeds(await readText(file)) : undefined;
  };

  const settings = await read(JOB_FILE);
  const inFile = settings === undefined ? undefined : parseDefinition(settings, path.join(folder, JOB_FILE));
  const context = await contextOf(service, ref.project, inFile);
  const published = publishedVersion(job, context);
  if (
    inFile &&
    (!isDeepStrictEqual(refOf(inFile), refOf(published.definition)) || inFile.kind !== published.definition.kind)
  )
    throw new PublishError(
      `${folder} holds another job, the ${inFile.kind} job ${inFile.source.project}/${inFile.name}.`,
    );
  parseDefinition(published.settings, 'The published job cannot be written as job.yml');
  const scriptFile = scriptFileOf(published.definition);
  const script = await read(scriptFile);

  const history = historyOf(connection, ref);
  const base = (await history.read()).bases[await folderKey(folder)];
  const mine = inFile
    ? localVersion(inFile, script ?? published.script, context)
    : { ...published, script: script ?? published.script };
  const known = inFile && base && fromWire(base.job, context);
  const isEdited = !sameVersion(mine, published) && !(known && sameVersion(mine, known));
  const merged =
    isEdited && !options.overwrite
      ? mergeVersions({ base: known, ours: mine, theirs: published }, options.resolutions)
      : undefined;
  const conflicts = merged?.conflicts ?? [];

  const wanted = merged ?? published;
  const chosen = inFile ? spelt(wanted.definition, mine.definition, inFile) : wanted.definition;
  const next =
    chosen.kind === 'transformation'
      ? await withoutLiteralSecrets(chosen, wanted.script, script ?? '')
      : { definition: chosen, script: wanted.script, secrets: new Map<string, string>() };
  const printed =
    settings === undefined
      ? printDefinition(next.definition)
      : isDeepStrictEqual(next.definition, inFile)
        ? settings
        : applyDefinition(settings, next.definition);
  // job.yml is last, since it makes the folder a job.
  const files = [
    { name: scriptFile, before: script, after: next.script },
    { name: JOB_FILE, before: settings, after: printed },
  ].flatMap(({ before, ...file }) => (before === file.after ? [] : [{ ...file, before: before ?? '' }]));
  if (conflicts.some(({ resolution }) => !resolution))
    return { outcome: 'conflict', published, files, conflicts, notes: [] };

  const slots = await slotsOf(next.definition, connection);
  const notes = [
    ...[...next.secrets.keys()].map(
      (name) => `A password or key was written in the rules. It is now the secret "${name}".`,
    ),
    ...slots
      .filter(({ missing, name }) => missing && !next.secrets.has(name))
      .map(({ id, kind, name }) => `The ${id} has a ${kind} that stays on the service. job.yml calls it "${name}".`),
  ];
  const result: PullResult = {
    outcome: files.length + conflicts.length === 0 ? 'unchanged' : merged ? 'merged' : 'pulled',
    published,
    files,
    conflicts,
    notes,
  };
  if (options.dryRun) return result;

  if (isEdited && files.length > 0) result.backup = await keepCopy(ref, files);
  for (const [name, value] of next.secrets) await saveSecret(name, bindingOf(connection), value);
  for (const { name, after } of files) await resave(await locate(name), after);
  // A secret that was here already, and that job.yml names only now, is not known to be the one that the job has.
  const adopted = slots.filter(
    ({ id, name, value }) => value && !next.secrets.has(name) && !context.slots.some((old) => old.id === id),
  );
  const key = await folderKey(folder);
  const snapshot = snapshotOf(job, context);
  await history.update((old) => ({
    ...recordVersion(old, job, snapshot, context),
    bases: { ...old.bases, [key]: snapshot },
    sent: { ...old.sent, ...Object.fromEntries(adopted.map(({ id, value }) => [id, digestOf(value)])) },
  }));
  return result;
}
