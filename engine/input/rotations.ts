import { readdir, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import type { InputOptions } from './batch.ts';
import { getStem, identityOf, TailedFile } from './tailed-file.ts';

/** What a rotation appends to a name: `.1`, `-20260303`, `.2.gz`, `.old`. */
const ROTATION_SUFFIX = /^[._-](?:\d[\dT._:-]*|old|bak)(?:\.gz)?$/;
/** A directory's modification time may not show a second change within this many milliseconds. */
const TIMESTAMP_RESOLUTION_MS = 2000;

export interface Sibling {
  readonly path: string;
  readonly identity: string;
  readonly modifiedAt: number;
}

/**
 * Lists the other files in the directory of `origin` whose names begin with its stem, oldest first. Those may be
 * unrelated logs; with `isRotationsOnly`, a name must be that of `origin` plus a rotation's suffix.
 */
export async function listSiblings(origin: string, isRotationsOnly: boolean): Promise<Sibling[]> {
  const directory = dirname(origin);
  const [originName, stem] = [basename(origin), basename(getStem(origin))];
  const names = (await readdir(directory).catch((): string[] => [])).filter((name) => name.startsWith(stem));
  const nameSet = new Set(names);
  const siblings: Sibling[] = [];
  for (const name of names) {
    // While both exist, the compressed file is still being written.
    if (name === originName || (name.endsWith('.gz') && nameSet.has(name.slice(0, -'.gz'.length)))) continue;
    if (isRotationsOnly && !(name.startsWith(originName) && ROTATION_SUFFIX.test(name.slice(originName.length))))
      continue;
    const path = join(directory, name);
    const [status, exactStatus] = await Promise.all([stat(path), stat(path, { bigint: true })]).catch(() => []);
    if (!status?.isFile() || !exactStatus) continue;
    siblings.push({ path, identity: identityOf(exactStatus), modifiedAt: status.mtimeMs });
  }
  return siblings.sort((a, b) => a.modifiedAt - b.modifiedAt || b.path.localeCompare(a.path, 'en', { numeric: true }));
}

/**
 * The unread files that rotation has made from one followed path. They are held open, so that a later rotation cannot
 * delete them. Renaming and compressing keep a file's modification time, which therefore tells new files from old.
 */
export class Rotations {
  /** Rotated files with a modification time up to this one hold nothing unread. */
  rotatedUntil: number;
  /** Oldest first. */
  readonly unreadFiles: TailedFile[] = [];
  #listedDirectoryTime: number | undefined;
  readonly #origin: string;
  readonly #options: InputOptions;

  constructor(origin: string, rotatedUntil: number, options: InputOptions) {
    this.#origin = origin;
    this.rotatedUntil = rotatedUntil;
    this.#options = options;
  }

  /** Opens the new rotated files, except those among `followedFiles` and their compressed forms. */
  async refresh(followedFiles: ReadonlyMap<string, TailedFile>, isForced: boolean): Promise<void> {
    const isFollowed = ({ identity }: Pick<Sibling, 'identity'>) => followedFiles.get(identity)?.isCompressed === false;
    for (const file of this.unreadFiles.filter(isFollowed)) await this.#remove(file);
    const directoryTime = (await stat(dirname(this.#origin)).catch(() => undefined))?.mtimeMs ?? 0;
    if (directoryTime === this.#listedDirectoryTime && !isForced) return;
    this.#listedDirectoryTime = Date.now() - directoryTime > TIMESTAMP_RESOLUTION_MS ? directoryTime : undefined;

    const candidates = (await listSiblings(this.#origin, true)).filter(
      ({ modifiedAt }) => modifiedAt > this.rotatedUntil,
    );
    for (const sibling of candidates) {
      if (isFollowed(sibling) || this.unreadFiles.some(({ identity }) => identity === sibling.identity)) continue;
      const file = await TailedFile.open(sibling.path, this.#options, this.#origin).catch(() => undefined);
      if (!file) continue;
      // A rotation that is under way may have given the name to another file.
      const isUsable = file.identity === sibling.identity && !(await this.#isDuplicate(file, followedFiles));
      if (isUsable) this.unreadFiles.push(file);
      else await file.close();
    }
  }

  /** Closes a file of `unreadFiles` that has been read, or that holds nothing new. */
  async release(file: TailedFile): Promise<void> {
    await this.markAsRead(file);
    await this.#remove(file);
  }

  async markAsRead(file: TailedFile): Promise<void> {
    this.rotatedUntil = Math.max(this.rotatedUntil, (await file.getStatus()).modifiedAt);
  }

  async close(): Promise<void> {
    await Promise.all(this.unreadFiles.splice(0).map((file) => file.close()));
  }

  /** Whether `file` is the compressed form of an open file. */
  async #isDuplicate(file: TailedFile, followedFiles: ReadonlyMap<string, TailedFile>): Promise<boolean> {
    if (!file.isCompressed) return false;
    const { modifiedAt } = await file.getStatus();
    if (modifiedAt <= this.rotatedUntil) return true;
    for (const other of [...this.unreadFiles, ...followedFiles.values()]) {
      if (other.identity === file.identity || !other.origin.startsWith(this.#origin)) continue;
      const status = await other.getStatus();
      if (status.isDeleted && status.modifiedAt === modifiedAt) return true;
    }
    return false;
  }

  async #remove(file: TailedFile): Promise<void> {
    const index = this.unreadFiles.indexOf(file);
    if (index >= 0) this.unreadFiles.splice(index, 1);
    await file.close();
  }
}
