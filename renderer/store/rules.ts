import type { Diagnostic } from '../../engine/language/diagnostic.ts';
import { coalesce } from '../coalesce.ts';
import type { SliceTools } from './slice.ts';

/** A change to the file that replaced the editor's text. */
export interface OutsideEdit {
  readonly previousText: string;
}

export interface RulesSlice {
  /** Changes when another script is opened, but not when the job's directory is renamed. Zero between jobs. */
  documentId: number;
  /** The latest one, until the user dismisses it, reverts it or saves. */
  outsideEdit: OutsideEdit | undefined;
  /** The result of Format, until the next edit. */
  formatStatus: string | undefined;
  /** The editor's text. Null between jobs. */
  rules: string | null;
  /** The file's text when it was last read or saved. */
  savedRules: string | null;
  /** The text that the file was found to hold instead, while there is a draft. */
  rulesOnDisk: string | undefined;
  /** Whether that and the draft are shown side by side. */
  comparing: boolean;
  /** Whether the studio has written the last edit to the draft. */
  draftKept: boolean;
  hasDraftWriteFailed: boolean;
  /** What lint last found, and in which text. */
  linted: { readonly rules: string | null; readonly diagnostics: readonly Diagnostic[] };
  /** The editor replaces its text too, in a way that can be undone. */
  editRules(rules: string): void;
  saveRules(options?: { overwrite: boolean }): Promise<void>;
  /** Makes the text from before `outsideEdit` the draft. */
  revertOutsideEdit(): void;
  dismissOutsideEdit(): void;
  setFormatStatus(status: string): void;
  compareRules(comparing: boolean): void;
  /** Settles a conflict for the file, and keeps a copy of the draft. */
  loadRulesOnDisk(): Promise<void>;
  /** Edits the rules into the version that last lost a conflict. */
  restoreRules(): Promise<void>;
  /** Writes the unsaved text to the per-user directory. Resolves when the latest write has ended. */
  keepDraft(): Promise<void>;
}

const NOT_LINTED = { rules: null, diagnostics: [] };
const OTHER_DRAFT =
  'Another window had its own unsaved edits to these rules. Yours are now the draft; "Bring back" in the palette restores the others.';
const SETTLED = { rulesOnDisk: undefined, comparing: false };

function createReloadState(onDisk: string, previousText: string): Partial<RulesSlice> {
  return { ...SETTLED, rules: onDisk, savedRules: onDisk, outsideEdit: { previousText } };
}

export function createRulesSlice({ set, get, watch, studio: { api } }: SliceTools<RulesSlice>): RulesSlice {
  const lint = coalesce(async () => {
    const { job, rules, advanced, report } = get();
    if (!job || rules === null) return;
    const diagnostics = await api.language.lint
      .query({ job: job.id, rules, isAdvanced: Boolean(advanced) })
      .catch(report);
    if (diagnostics && get().job === job) set({ linted: { rules, diagnostics } });
  });
  const writer = crypto.randomUUID();
  let opened = '';
  let draftChanged = false;
  let lastDraftWrite: Promise<unknown> = Promise.resolve();
  let lastSave: Promise<void> = Promise.resolve();
  let lastDocumentId = 0;
  let previousJob: ReturnType<typeof get>['job'];

  function change(fields: Partial<RulesSlice>): void {
    set({ ...fields, draftKept: false, formatStatus: undefined });
    draftChanged = true;
    // At once, not after the last one's answer: the studio may die at any moment.
    void get().keepDraft();
  }

  function followDisk(): void {
    const { jobOnDisk, rules, savedRules } = get();
    if (!jobOnDisk || rules === null) return;
    const onDisk = jobOnDisk.rules;
    if (onDisk === savedRules) set(SETTLED);
    else if (onDisk === rules) change({ ...SETTLED, savedRules: onDisk });
    else if (rules === savedRules) set({ ...createReloadState(onDisk, rules), formatStatus: undefined });
    else set({ rulesOnDisk: onDisk });
  }

  async function save(documentId: number, overwrite: boolean): Promise<void> {
    const { job, rules, savedRules: base, report } = get();
    if (!job || rules === null || base === null || get().documentId !== documentId) return;
    const result = await api.rules.save
      .mutate({ job: job.id, file: job.scriptFile, rules, base, overwrite })
      .catch(report);
    if (!result || get().documentId !== documentId) return;
    if (result.saved) change({ ...SETTLED, savedRules: rules, outsideEdit: undefined });
    else set({ rulesOnDisk: result.onDisk, comparing: true });
  }

  watch(
    ({ job }) => [job?.id, job?.scriptFile],
    () => {
      const { job, workspace } = get();
      const isRenamed =
        job && previousJob?.scriptFile === job.scriptFile && workspace?.renamedJobs.get(previousJob.id) === job.id;
      previousJob = job;
      if (isRenamed) return;
      opened = job?.draft?.rules ?? job?.rules ?? '';
      set({
        rules: job?.draft?.rules ?? job?.rules ?? null,
        savedRules: job?.draft?.base ?? job?.rules ?? null,
        ...SETTLED,
        linted: NOT_LINTED,
        documentId: job ? ++lastDocumentId : 0,
        outsideEdit: undefined,
        formatStatus: undefined,
        hasDraftWriteFailed: false,
      });
    },
  );
  watch(({ jobOnDisk }) => [jobOnDisk], followDisk);
  watch(({ job, rules, connected, advanced }) => [job, rules, connected, advanced], lint);
  watch(
    ({ connected }) => [connected],
    () => get().keepDraft(),
  );

  return {
    documentId: 0,
    outsideEdit: undefined,
    formatStatus: undefined,
    rules: null,
    savedRules: null,
    ...SETTLED,
    draftKept: true,
    hasDraftWriteFailed: false,
    linted: NOT_LINTED,
    editRules(rules) {
      if (rules !== get().rules) change({ rules });
    },

    saveRules({ overwrite } = { overwrite: false }) {
      const { documentId } = get();
      // A concurrent save would send an outdated `base`, and conflict with the one before it.
      lastSave = lastSave.then(() => save(documentId, overwrite));
      return lastSave;
    },

    revertOutsideEdit() {
      const { outsideEdit } = get();
      if (outsideEdit) change({ rules: outsideEdit.previousText, outsideEdit: undefined });
    },
    dismissOutsideEdit: () => set({ outsideEdit: undefined }),
    setFormatStatus: (formatStatus) => set({ formatStatus }),
    compareRules: (comparing) => set({ comparing }),

    async loadRulesOnDisk() {
      const { job, rules: text, rulesOnDisk, report } = get();
      if (!job || text === null || rulesOnDisk === undefined) return;
      await api.rules.keepReplaced.mutate({ job: job.id, file: job.scriptFile, text }).then(() => {
        if (get().job?.id === job.id) change(createReloadState(rulesOnDisk, text));
      }, report);
    },

    async restoreRules() {
      const { job, report } = get();
      if (!job) return;
      await api.rules.lastReplaced.query({ job: job.id, file: job.scriptFile }).then((rules) => {
        if (rules === undefined) report("No conflict has replaced this job's rules.");
        else if (get().job?.id === job.id) change({ rules });
      }, report);
    },

    async keepDraft() {
      const { job, rules, savedRules: base, report } = get();
      if (!draftChanged || !job || rules === null || base === null) return void (await lastDraftWrite);
      draftChanged = false;
      lastDraftWrite = api.rules.keepDraft
        .mutate({ job: job.id, file: job.scriptFile, rules, base, writer, opened })
        .then(
          (replacedAnother) => {
            if (replacedAnother) report(OTHER_DRAFT);
            if (get().rules === rules || get().job?.id !== job.id) set({ draftKept: true, hasDraftWriteFailed: false });
          },
          (error: unknown) => {
            draftChanged = true;
            set({ hasDraftWriteFailed: get().rules !== get().savedRules });
            report(error);
          },
        );
      await lastDraftWrite;
    },
  };
}
