import { randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { type ZodType, z } from 'zod';
import { fileFault, WorkspaceError } from '../workspace/files.ts';

export const accessKey = z.object({ id: z.string().min(1), secret: z.string().min(1) });
export type AccessKey = z.infer<typeof accessKey>;

const rootKeyFile = (dataFolder: string) => path.join(dataFolder, 'root-key.json');

/** The root key kept in a data folder, made on first use. Only the folder's owner may call this. */
export async function storedRootKey(dataFolder: string): Promise<AccessKey> {
  const file = rootKeyFile(dataFolder);
  const stored = await readPrivate(file, accessKey);
  if (stored) return stored;
  const made = { id: `sluice${randomBytes(9).toString('hex')}`, secret: randomBytes(24).toString('hex') };
  await writePrivate(file, made);
  return made;
}

/** The root key of a cluster, which is that of the first node to ask. It is kept in the data folder too, for the operator. */
export async function sharedRootKey(dataFolder: string, agree: (own: string) => Promise<string>): Promise<AccessKey> {
  const key = accessKey.parse(JSON.parse(await agree(JSON.stringify(await storedRootKey(dataFolder)))));
  await writePrivate(rootKeyFile(dataFolder), key);
  return key;
}

/** Undefined if there is no such file. An error never quotes it. */
export async function readPrivate<T>(file: string, schema: ZodType<T>): Promise<T | undefined> {
  try {
    return schema.parse(JSON.parse(await readFile(file, 'utf8')));
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT') return undefined;
    throw code ? fileFault('read', file, error) : new WorkspaceError(`${file} is damaged. Delete it to get a new one.`);
  }
}

export async function writePrivate(file: string, contents: object): Promise<void> {
  const { writeAtomically } = await import('../workspace/atomic-file.ts');
  await writeAtomically(file, `${JSON.stringify(contents)}\n`, { mode: 0o600 }).catch((error: unknown) =>
    Promise.reject(fileFault('save', file, error)),
  );
}
