import { open } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';

const READ_SIZE = 1 << 16;
const WAIT_MILLISECONDS = 10;

/** A sample that is still being copied in. A large one is previewed as it arrives. */
export interface Arriving {
  /** Where it is written until it is whole. */
  readonly partial: string;
  /** Its size and time when it is whole, so that it is the same sample before and after. */
  readonly bytes: number;
  readonly modified: number;
}

/** By the path that each will have. */
export const arrivals = new Map<string, Arriving>();

/** Reads all of a sample, waiting for what has not arrived yet. */
export async function* arrivingBytes(file: string, { partial, bytes }: Arriving): AsyncGenerator<Uint8Array> {
  const handle = await open(partial).catch(() => open(file));
  try {
    for (let position = 0; position < bytes;) {
      const { buffer, bytesRead } = await handle.read(Buffer.allocUnsafe(READ_SIZE), 0, READ_SIZE, position);
      position += bytesRead;
      if (bytesRead) yield buffer.subarray(0, bytesRead);
      else if ((await handle.stat()).nlink) await sleep(WAIT_MILLISECONDS);
      else throw new Error('The file stopped arriving before its end.');
    }
  } finally {
    await handle.close();
  }
}
