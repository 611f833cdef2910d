import { existsSync } from 'node:fs';
import path from 'node:path';
import { FORMATS, type InputOptions } from '../input/batch.ts';
import { readText, WorkspaceError } from './files.ts';

/** Beside the sample, so that it travels with it; hidden, so that `samples/*` does not take it for one. */
export function optionsFileOf(sample: string): string {
  return path.join(path.dirname(sample), `.${path.basename(sample)}.sluice.json`);
}

/** How the user said that this file is to be read. The reader checks the values. */
export async function readSampleOptions(sample: string): Promise<InputOptions> {
  const file = optionsFileOf(sample);
  if (!existsSync(file)) return {};
  const text = await readText(file);
  // Loaded only here: `sluice run` calls this function at startup, and most inputs have no options file.
  const { z } = await import('zod');
  try {
    return z
      .strictObject({ format: z.enum(FORMATS), encoding: z.string(), multiline: z.string(), header: z.boolean() })
      .partial()
      .parse(JSON.parse(text));
  } catch {
    throw new WorkspaceError(
      `${file} must be a JSON object with text for any of format, encoding, multiline, and true or false for header. The formats are ${FORMATS.join(', ')}.`,
    );
  }
}
