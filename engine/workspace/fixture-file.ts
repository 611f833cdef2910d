import { existsSync } from 'node:fs';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { Decoder, encodingNamed } from '../input/decode.ts';
import { gunzipped } from '../input/gunzip.ts';
import { prepareOptions } from '../input/reader.ts';
import { messageOf } from '../python/errors.ts';
import { readBytes, WorkspaceError } from './files.ts';
import { optionsFileOf, readSampleOptions } from './sample-options.ts';

/** These functions take a fixture's bytes as they are. */
const BINARY_READERS = ['res_oss_file', 'geo_parse'];

/**
 * Reads the fixture of the function `reader`. A lookup's fixture is decompressed, and decoded if the options file
 * beside it names an encoding. `locate` resolves a path of the job, and rejects one that may not be read.
 */
export async function readFixtureFile(
  reader: string,
  name: string,
  locate: (file: string) => Promise<string>,
): Promise<string | Uint8Array> {
  const file = await locate(name);
  const storedBytes = await readBytes(file);
  if (BINARY_READERS.includes(reader)) return storedBytes;
  if (existsSync(optionsFileOf(file))) await locate(optionsFileOf(name));
  const { encoding } = await readSampleOptions(file);
  try {
    const bytes = await buffer(gunzipped(Readable.from([storedBytes]).iterator()));
    if (encoding === undefined) return bytes;
    await prepareOptions({ encoding });
    const decoder = new Decoder(bytes, encodingNamed(encoding));
    const { text, faults } = decoder.decode(bytes, true);
    if (faults > 0) throw new Error(`It has bytes that are not valid ${decoder.encoding}.`);
    return text;
  } catch (error) {
    throw new WorkspaceError(`Cannot read the fixture ${file}: ${messageOf(error)}`, { cause: error });
  }
}
