import { randomUUID } from 'node:crypto';
import { createReadStream, createWriteStream, existsSync } from 'node:fs';
import { mkdir, rm, stat, utimes, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { z } from 'zod';
import { FORMATS, type InputOptions } from '../../engine/input/batch.ts';
import { renameWithRetry } from '../../engine/workspace/atomic-file.ts';
import { fileFault, resolveInside, saveFile, WorkspaceError } from '../../engine/workspace/files.ts';
import { filesIn, SAMPLES_FOLDER } from '../../engine/workspace/job.ts';
import { optionsFileOf, readSampleOptions } from '../../engine/workspace/sample-options.ts';
import { arrivals } from './arriving.ts';
import type { FileSource } from './preview/protocol.ts';
import type { OpenJob } from './workspace.ts';

export const sampleName = z.string().regex(/^[^./\\\0][^/\\\0]*$/, 'expected the name of a file, without a folder');

export const sampleRef = z.object({
  name: sampleName,
  /** Pasted and dropped logs may be private or huge, so they stay out of the workspace until the user keeps them. */
  scratch: z.boolean(),
});

export const inputOptions = z.object({
  format: z.enum(FORMATS).optional(),
  encoding: z.string().optional(),
  multiline: z.string().optional(),
  header: z.boolean().optional(),
});

export type SampleRef = z.infer<typeof sampleRef>;

export interface Sample extends SampleRef {
  readonly bytes: number;
  /** Changes when the file does. */
  readonly modified: number;
  readonly isArriving?: boolean;
}

async function folderOf(job: OpenJob, scratch: boolean): Promise<string> {
  if (scratch) return path.join(job.stateFolder, SAMPLES_FOLDER);
  return resolveInside(job.workspace.root, path.join(job.folder, SAMPLES_FOLDER));
}

export async function sampleFile(job: OpenJob, { name, scratch }: SampleRef): Promise<string> {
  return resolveInside(scratch ? job.stateFolder : job.workspace.root, path.join(await folderOf(job, scratch), name));
}

function optionsFile(job: OpenJob, { name, scratch }: SampleRef): Promise<string> {
  return sampleFile(job, { name: optionsFileOf(name), scratch });
}

export async function sampleSource(job: OpenJob, sample: SampleRef): Promise<FileSource> {
  // The options' file must not lead outside the workspace either.
  const [file] = await Promise.all([sampleFile(job, sample), optionsFile(job, sample)]);
  return { file, options: await readSampleOptions(file), arriving: arrivals.get(file) };
}

function checkWhole(file: string): string {
  if (arrivals.has(file))
    throw new WorkspaceError(`${path.basename(file)} is still being copied in. Try again in a moment.`);
  return file;
}

/** For work that cannot begin on a part. */
export async function wholeSample(job: OpenJob, sample: SampleRef): Promise<FileSource> {
  checkWhole(await sampleFile(job, sample));
  return sampleSource(job, sample);
}

/** With no options set, no file is kept for them. */
export async function setSampleOptions(job: OpenJob, sample: SampleRef, options: InputOptions): Promise<void> {
  const file = await optionsFile(job, sample);
  const text = JSON.stringify(options, undefined, 2);
  await (text === '{}' ? rm(file, { force: true }) : saveFile(file, `${text}\n`));
}

export async function listSamples(job: OpenJob): Promise<Sample[]> {
  const samples: Sample[] = [];
  for (const scratch of [false, true]) {
    const folder = await folderOf(job, scratch);
    const arriving = [...arrivals].filter(([file]) => path.dirname(file) === folder);
    for (const [file, { bytes, modified }] of arriving) {
      samples.push({ name: path.basename(file), scratch, bytes, modified, isArriving: true });
    }
    for (const name of await filesIn(folder)) {
      if (arriving.some(([file]) => path.basename(file) === name)) continue;
      const { size, mtimeMs } = await stat(path.join(folder, name));
      samples.push({ name, scratch, bytes: size, modified: mtimeMs });
    }
  }
  return samples;
}

const isTaken = (file: string): boolean => arrivals.has(file) || existsSync(file);

/** Numbers the name before its endings, which tell the format: access-2.log.gz. */
function freeName(folder: string, wanted: string): string {
  let name = wanted;
  for (let copy = 2; isTaken(path.join(folder, name)); copy++) name = wanted.replace(/(?=\.)|$/, `-${copy}`);
  return name;
}

/** Never replaces a sample, and leaves nothing behind if the stream breaks. With `bytes`, it can be read meanwhile. */
export async function addSample(
  job: OpenJob,
  wanted: SampleRef,
  contents: Readable,
  { options = {}, bytes }: { options?: InputOptions; bytes?: number } = {},
): Promise<SampleRef> {
  const folder = await folderOf(job, wanted.scratch);
  const partial = path.join(folder, `.${randomUUID()}`);
  const modified = Math.floor(Date.now() / 1000) * 1000;
  let announced: string | undefined;
  try {
    await mkdir(folder, { recursive: true, mode: wanted.scratch ? 0o700 : 0o777 });
    await writeFile(partial, '');
    if (bytes) {
      announced = freeName(folder, wanted.name);
      arrivals.set(path.join(folder, announced), { partial, bytes, modified });
    }
    await pipeline(contents, createWriteStream(partial));
    if (announced) await utimes(partial, new Date(), new Date(modified));
    const added = { name: announced ?? freeName(folder, wanted.name), scratch: wanted.scratch };
    await renameWithRetry(partial, path.join(folder, added.name));
    await setSampleOptions(job, added, options);
    return added;
  } catch (error) {
    await rm(partial, { force: true });
    throw fileFault('add', wanted.name, error);
  } finally {
    if (announced) arrivals.delete(path.join(folder, announced));
  }
}

export async function discardSample(job: OpenJob, name: string): Promise<void> {
  const sample = { name, scratch: true };
  await rm(checkWhole(await sampleFile(job, sample)), { force: true });
  await setSampleOptions(job, sample, {});
}

/** Moves a scratch sample into the job's folder. */
export async function keepSample(job: OpenJob, name: string): Promise<SampleRef> {
  const { file, options } = await wholeSample(job, { name, scratch: true });
  await stat(file).catch((error: unknown) => Promise.reject(fileFault('keep', name, error)));
  const kept = await addSample(job, { name, scratch: false }, createReadStream(file), { options });
  await discardSample(job, name);
  return kept;
}
