import type { TailRequest } from '../../app/studio/live.ts';
import type { Sample } from '../../app/studio/samples.ts';
import type { ImportState } from '../../app/studio/stores/imports.ts';
import type { LogstorePlace } from '../../app/studio/stores/places.ts';
import type { InputOptions } from '../../engine/input/index.ts';
import { reasonOf } from '../format.ts';
import type { SliceTools } from './slice.ts';
import { isWithin, type StorePath } from './store-paths.ts';

const NO_PROGRESS = { read: 0, sent: 0, refused: 0, unsure: 0 };

export interface Import extends ImportState {
  readonly ticket: string;
  readonly place: LogstorePlace;
  /** The file's, or the tail's glob. */
  readonly name: string;
  /** A tail has none. */
  readonly size: number | undefined;
}

/** It has ended, and has nothing to tell but its count. Stopping is how a tail ends. */
export const isClean = ({ size, result }: Import): boolean =>
  result !== undefined &&
  !(result.failure || result.refused || result.notices.length > 0 || (result.cancelled && size !== undefined));

export interface ImportsSlice {
  /** One that has ended stays until it is dismissed or, if it is clean, until the next into its logstore begins. */
  imports: readonly Import[];
  /** These resolve once it has begun, and reject if it cannot. */
  importFile(place: LogstorePlace, file: File, options: InputOptions): Promise<void>;
  importTail(place: LogstorePlace, request: TailRequest): Promise<void>;
  /** Imports a sample of the open job. Resolves when the import has ended. */
  importSample(place: LogstorePlace, sample: Sample): Promise<void>;
  /** What has been written stays. */
  cancelImport(ticket: string): Promise<void>;
  dismissImport(ticket: string): void;
  /** Cancels and dismisses those into what is being deleted. */
  endImports(path: StorePath): Promise<void>;
}

export function createImportsSlice({ set, get, studio }: SliceTools<ImportsSlice>): ImportsSlice {
  const { api } = studio;

  const find = (ticket: string) => get().imports.find((known) => known.ticket === ticket);

  function update(ticket: string, state: ImportState): void {
    const before = find(ticket);
    if (!before) return;
    set({ imports: get().imports.map((known) => (known === before ? { ...known, ...state } : known)) });
    const { progress, result } = state;
    const fillsEmptyPage = before.progress.sent === 0 && get().queryPage?.answer?.rows.length === 0;
    if (progress.sent > 0 && (result || fillsEmptyPage)) get().showImported(before.place);
  }

  /** Resolves when it has ended. */
  function follow(begun: Omit<Import, keyof ImportState>): Promise<void> {
    const { ticket } = begun;
    const kept = get().imports.filter((known) => !(isClean(known) && isWithin(known.place, begun.place)));
    set({ imports: [...kept, { ...begun, progress: NO_PROGRESS, bytes: 0 }] });
    return new Promise((resolve) => {
      api.stores.importStates.subscribe(ticket, {
        onData(state) {
          update(ticket, state);
          if (state.result) resolve();
        },
        onError(error) {
          fail(ticket, reasonOf(error));
          resolve();
        },
      });
    });
  }

  function fail(ticket: string, failure: string): void {
    const known = find(ticket);
    if (!known) return;
    const result = { ...known.progress, refusals: [], notices: [], ...known.result, cancelled: false, failure };
    update(ticket, { ...known, result });
  }

  const cancelImport = (ticket: string) => api.stores.cancelImport.mutate(ticket).catch(get().report);
  const dismissImport = (ticket: string) => set({ imports: get().imports.filter((known) => known.ticket !== ticket) });

  return {
    imports: [],
    cancelImport,
    dismissImport,
    async importFile(place, file, options) {
      const ticket = await api.stores.importFile.mutate({ ...place, name: file.name, options });
      const upload = new AbortController();
      const ended = follow({ ticket, place, name: file.name, size: file.size }).then(() => upload.abort());
      // The server checks the encoding of the first upload, and stores the second.
      const sendFile = () => studio.sendImport(ticket, file, upload.signal);
      sendFile()
        .then(sendFile)
        .catch(async (error: unknown) => {
          if (upload.signal.aborted) return;
          await Promise.all([cancelImport(ticket), ended]);
          if (!find(ticket)?.result?.failure) fail(ticket, reasonOf(error));
        });
    },
    async importSample(place, sample) {
      const ticket = await api.stores.importSample.mutate({ ...place, job: get().jobId ?? '', sample });
      await follow({ ticket, place, name: sample.name, size: sample.bytes });
    },
    async importTail(place, request) {
      const ticket = await api.stores.importTail.mutate({ ...place, ...request });
      void follow({ ticket, place, name: request.pattern, size: undefined });
    },
    async endImports(path) {
      for (const { ticket } of get().imports.filter(({ place }) => isWithin(place, path))) {
        dismissImport(ticket);
        await cancelImport(ticket);
      }
    },
  };
}
