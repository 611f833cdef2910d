import type { ExportFormat, ExportPlan } from '../../engine/preview/export/types.ts';
import { reasonOf } from '../format.ts';
import type { IdeState } from './index.ts';
import { getEventQuery } from './results.ts';
import { isStale } from './selectors.ts';
import type { SliceTools } from './slice.ts';

export interface ExportSlice {
  /** The latest export. It has `events` once they are all written. */
  exported: (ExportPlan & { readonly events?: number }) | undefined;
  /** Downloads the listed events. False if the file would be partial or outdated, and `acceptsPart` is not set. */
  exportEvents(format: ExportFormat, acceptsPart: boolean): Promise<boolean>;
}

export const isStoppedReplay = ({ sample, live }: IdeState): boolean =>
  sample?.live?.replayOf !== undefined && live?.status === 'stopped';

export function createExportSlice({ set, get, watch, studio: { api } }: SliceTools<ExportSlice>): ExportSlice {
  async function download({ ticket, ...plan }: ExportPlan & { ticket: string }): Promise<void> {
    set({ exported: plan });
    const ending = api.exporting.ending.query(ticket);
    Object.assign(document.createElement('a'), { href: `/exports/${ticket}`, download: plan.fileName }).click();
    const events = await ending.catch(fail);
    if (get().exported === plan) set({ exported: events === undefined ? undefined : { ...plan, events } });
  }

  function fail(error: unknown): undefined {
    get().report(`The export failed. ${reasonOf(error)}`);
  }

  watch(
    ({ sample }) => [sample],
    () => get().exported?.events !== undefined && set({ exported: undefined }),
  );

  return {
    exported: undefined,
    async exportEvents(format, acceptsPart) {
      const selection = getEventQuery(get());
      try {
        const offer = await api.exporting.begin.mutate({
          selection,
          format,
          isStoppedReplay: isStoppedReplay(get()),
          isOutdated: isStale(get()),
          acceptsPart,
        });
        if (!offer) return false;
        void download(offer);
      } catch (error) {
        fail(error);
      }
      return true;
    },
  };
}
