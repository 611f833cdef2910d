import type { History, Revision } from '../../app/studio/history.ts';
import type { ChangedEvent, DiffProgress, DiffSummary } from '../../engine/preview/diff/types.ts';
import { coalesce } from '../coalesce.ts';
import { reasonOf } from '../format.ts';
import type { IdeState } from './index.ts';
import type { SliceTools } from './slice.ts';

export const CHANGES_VIEW = 'changes';

export interface ChangesSlice {
  history: History | undefined;
  /** The version that the draft is compared with. Undefined for the published job if that is known, or else the saved file. */
  revision: (Revision & { readonly rules: string }) | 'saved' | undefined;
  /** The last one stays while the next is worked out. */
  comparison: DiffProgress | { readonly status: 'failed'; readonly message: string } | undefined;
  /** A group or cell, by id, and the place among its events of the one to show. */
  openedChange: { readonly id: string; readonly place: number } | undefined;
  changedEvent: ChangedEvent | undefined;
  loadHistory(): Promise<void>;
  compareWith(revision: Revision | 'saved' | undefined): Promise<void>;
  openChange(id: string | undefined): void;
  /** Opens the first group if none is open. */
  stepChange(by: 1 | -1): void;
}

export const baseOf = ({ revision, standing }: IdeState) => revision ?? (standing ? 'published' : 'saved');

export function baseRulesOf(state: IdeState): string | null {
  const base = baseOf(state);
  if (base === 'published') return state.standing?.published.script ?? null;
  return base === 'saved' ? state.savedRules : base.rules;
}

/** The publish sheet shows the comparison too. */
const isCompared = ({ view, sheet, standing }: IdeState): boolean =>
  view === CHANGES_VIEW || (sheet?.mode === 'publish' && standing?.kind === 'transformation');

export const diffSummaryOf = ({ comparison }: IdeState): DiffSummary | undefined =>
  comparison && 'summary' in comparison ? comparison.summary : undefined;

/** 0 also when an edit has taken the opened group away. */
export function openedCountOf(state: IdeState): number {
  const [summary, id] = [diffSummaryOf(state), state.openedChange?.id];
  return (
    summary?.groups.find((group) => group.id === id)?.count ??
    summary?.matrix.rows.flatMap(({ cells }) => cells).find((cell) => cell?.id === id)?.changed ??
    0
  );
}

/** An edit may leave the group with fewer events than the place asked for. */
export const openedPlaceOf = (state: IdeState): number =>
  Math.min(state.openedChange?.place ?? 0, openedCountOf(state) - 1);

export function createChangesSlice({ set, get, watch, studio: { api } }: SliceTools<ChangesSlice>): ChangesSlice {
  let newestChoice = 0;

  const compare = coalesce(async () => {
    const { preview, sample } = get();
    const base = baseRulesOf(get());
    if (!isCompared(get()) || !preview || base === null) return;
    const comparison = await api.changes.compare
      .query({ base })
      .catch((error: unknown) => ({ status: 'failed', message: reasonOf(error) }) as const);
    if (!comparison || get().sample !== sample || baseRulesOf(get()) !== base) return;
    set({ comparison });
    if (comparison.status === 'running') compare();
  });

  const fetchEvent = coalesce(async () => {
    const { openedChange } = get();
    const place = openedPlaceOf(get());
    if (!openedChange || place < 0) return set({ changedEvent: undefined });
    // A restart of the preview rejects this, and its next result asks again.
    const changedEvent = await api.changes.event.query({ id: openedChange.id, place }).catch(() => undefined);
    if (!changedEvent || get().openedChange?.id !== openedChange.id) return;
    set({ changedEvent });
    if (get().view === CHANGES_VIEW)
      get().selectEvent({ input: changedEvent.input, result: changedEvent.results[0]?.after?.result ?? 0 });
  });

  watch(
    ({ jobId }) => [jobId],
    () => {
      newestChoice++;
      set({ history: undefined, revision: undefined });
    },
  );
  watch(
    (state) => [state.job, state.sample, baseRulesOf(state)],
    () => set({ comparison: undefined, openedChange: undefined }),
  );
  watch(
    (state) => [
      isCompared(state),
      state.preview?.summary.status,
      state.preview?.summary.run,
      state.sample?.live && state.preview?.summary.ledger.read,
      state.preview?.rules,
      baseRulesOf(state),
    ],
    compare,
  );
  watch(
    (state) => [state.openedChange, state.comparison?.status === 'running' ? openedPlaceOf(state) : state.comparison],
    fetchEvent,
  );
  // A click on a tab or a count asks for a list of events.
  watch(
    ({ query }) => [query],
    () => get().view === CHANGES_VIEW && Object.values(get().query).some(Boolean) && get().showView('table'),
  );
  // Git runs only once the user has asked to see changes.
  watch(
    ({ view, job }) => [view, job],
    () => get().view === CHANGES_VIEW && get().loadHistory(),
  );

  return {
    history: undefined,
    revision: undefined,
    comparison: undefined,
    openedChange: undefined,
    changedEvent: undefined,

    async loadHistory() {
      const { job, report } = get();
      const history = job && (await api.changes.history.query({ job: job.id }).catch(report));
      if (history && get().job === job) set({ history });
    },

    async compareWith(revision) {
      const { job, report } = get();
      const choice = ++newestChoice;
      if (typeof revision !== 'object') return set({ revision });
      if (!job) return;
      const rules = await api.changes.rulesAt.query({ job: job.id, commit: revision.commit }).catch(report);
      if (typeof rules === 'string' && choice === newestChoice) set({ revision: { ...revision, rules } });
    },

    openChange: (id) => set({ openedChange: id === undefined ? undefined : { id, place: 0 } }),

    stepChange(by) {
      const { openedChange, openChange } = get();
      const count = openedCountOf(get());
      if (!openedChange || !count) return openChange(diffSummaryOf(get())?.groups[0]?.id);
      set({ openedChange: { id: openedChange.id, place: (openedPlaceOf(get()) + by + count) % count } });
    },
  };
}
