import type { Plan, Version } from '../../engine/publish/types.ts';
import { coalesce } from '../coalesce.ts';
import { reasonOf } from '../format.ts';
import { connectionOf } from './publishing.ts';
import { isUnsaved } from './selectors.ts';
import type { SliceTools } from './slice.ts';

export type SheetMode = 'publish' | 'rollback';

export interface Sheet {
  readonly mode: SheetMode;
  /** `done` is reached only by the service's confirmation. */
  readonly phase: 'planning' | 'ready' | 'sending' | 'done';
  /** While planning, the last one. */
  readonly plan?: Plan | undefined;
  /** Why there is no plan, or why it was not carried out. */
  readonly fault?: string | undefined;
}

export interface SheetSlice {
  sheet: Sheet | undefined;
  /** Only plans. */
  beginSheet(mode: SheetMode): void;
  endSheet(): void;
  planAgain(): void;
  /** Rolls back the publish that the sheet has just confirmed, or shows the rollback's plan if that would do more. */
  undoPublish(): Promise<void>;
  /** `overwrite` is the revision of the colleague's version that is to be replaced. */
  carryOut(mode: SheetMode, overwrite?: string): Promise<void>;
}

const NOT_SAVED = 'The draft could not be saved, so nothing was published.';

/** Whether `rollback` replaces exactly the version that `publish` sent with the one that it replaced, at the checkpoints. */
function isExactUndo(publish: Plan | undefined, rollback: Plan | undefined): boolean {
  if (!publish || !rollback || rollback.conflict || rollback.start?.from !== 'checkpoint') return false;
  const isSame = (one: Version | undefined, other: Version | undefined) =>
    one?.script === other?.script && one?.settings === other?.settings;
  return isSame(rollback.published, publish.next) && isSame(rollback.next, publish.published);
}

export function createSheetSlice({ set, get, watch, studio: { api } }: SliceTools<SheetSlice>): SheetSlice {
  const request = () => ({ connection: connectionOf(get()), job: get().jobId ?? '', script: get().rules ?? '' });

  /** Returns false if the user has changed or closed the sheet meanwhile. */
  async function loadPlan(): Promise<boolean> {
    const { sheet } = get();
    if (sheet?.phase !== 'planning') return false;
    const asking = api.publishing[sheet.mode === 'publish' ? 'plan' : 'planRollback'].query(request());
    const found = await asking.then(
      (plan) => ({ plan }),
      (error: unknown) => ({ fault: reasonOf(error) }),
    );
    if (get().sheet !== sheet) return false;
    set({ sheet: { mode: sheet.mode, phase: 'ready', ...found } });
    get().followConnection();
    return true;
  }
  const plan = coalesce(async () => void (await loadPlan()));

  function planAgain(): void {
    const { sheet } = get();
    if (sheet?.phase !== 'planning' && sheet?.phase !== 'ready') return;
    set({ sheet: { ...sheet, phase: 'planning', fault: undefined } });
    plan();
  }

  async function send(mode: SheetMode, overwrite: string | undefined) {
    const asked = { ...request(), overwrite };
    if (mode === 'rollback') return api.publishing.rollBack.mutate(asked);
    // So that what runs on the service is always in the job's folder too.
    if (isUnsaved(get())) await get().saveRules();
    if (isUnsaved(get())) throw new Error(NOT_SAVED);
    return api.publishing.publish.mutate(asked);
  }

  // The files may change on disk while the sheet is open.
  watch(({ job, rules }) => [job, rules], planAgain);

  return {
    sheet: undefined,
    planAgain,
    beginSheet(mode) {
      set({ sheet: { mode, phase: 'planning' } });
      void get().compareWith(undefined);
      plan();
    },
    endSheet: () => set({ sheet: undefined }),

    async undoPublish() {
      const { sheet } = get();
      if (sheet?.phase !== 'done' || sheet.mode !== 'publish') return;
      set({ sheet: { mode: 'rollback', phase: 'planning' } });
      if ((await loadPlan()) && isExactUndo(sheet.plan, get().sheet?.plan)) await get().carryOut('rollback');
    },

    async carryOut(mode, overwrite) {
      const before = get().sheet;
      if (before?.phase !== 'ready') return;
      const sending: Sheet = { mode, phase: 'sending', plan: before.plan };
      set({ sheet: sending });
      const sheet = await send(mode, overwrite).then(
        ({ outcome, plan }): Sheet => ({
          mode,
          plan,
          phase: outcome === 'published' || outcome === 'unchanged' ? 'done' : 'ready',
        }),
        (error: unknown): Sheet => ({ ...sending, phase: 'ready', fault: reasonOf(error) }),
      );
      get().followConnection();
      get().refreshJobPage();
      if (get().sheet === sending) set({ sheet });
      else if (sheet.phase !== 'done')
        get().report(sheet.fault ?? 'The job was not changed. Open the sheet again to see why.');
    },
  };
}
