import { coalesce } from '../coalesce.ts';
import { reasonOf } from '../format.ts';
import type { Answers } from '../studio.ts';
import type { SliceTools } from './slice.ts';
import { describeUnsavedDraft, describeUnsavedWork } from './unsaved-work.ts';

type Job = Answers['jobs']['open'];

export interface WorkspaceSlice {
  workspace: Answers['jobs']['list'] | undefined;
  workspaceFault: string | undefined;
  /** The job that the user chose. It is open unless there is a `jobFault`. */
  jobId: string | undefined;
  /** As it was when opened, or when its definition or a fixture last changed. Other slices start afresh then. */
  job: Job | undefined;
  /** The same job as last read, for its present rules and samples. */
  jobOnDisk: Job | undefined;
  jobFault: string | undefined;
  recentWorkspaces: Answers['workspaces']['recent'];
  openWorkspace(): Promise<void>;
  loadRecentWorkspaces(): Promise<void>;
  openJob(id: string): Promise<void>;
  /** Reads the list of jobs and the open one again. It runs by itself when their files change. */
  refresh(): void;
  createJob(name: string, kind: Job['definition']['kind']): Promise<void>;
  addTarget(name: string): Promise<void>;
  /** Reloads this window on another directory. Asks first if that would end a tail or an import. */
  switchWorkspace(folder: string, options: { create: boolean }): Promise<void>;
}

export function createWorkspaceSlice({ set, get, studio }: SliceTools<WorkspaceSlice>): WorkspaceSlice {
  const { api } = studio;
  let newestOpening = 0;
  let shownOpening = 0;
  let following: { unsubscribe(): void } | undefined;

  const read = (id: string) =>
    api.jobs.open.query({ job: id }).then(
      (job) => ({ job, jobOnDisk: job, jobFault: undefined }),
      (error: unknown) => ({ job: undefined, jobOnDisk: undefined, jobFault: reasonOf(error) }),
    );

  function moveSelectedSample(oldId: string, newId: string): void {
    const { [oldId]: sample, ...samples } = get().place.samples;
    if (sample) get().setPlace({ samples: { ...samples, [newId]: sample } });
  }

  async function reread(): Promise<void> {
    const opening = newestOpening;
    const workspace = await api.jobs.list.query().catch(() => undefined);
    // The job being opened will be followed in its turn.
    if (opening !== shownOpening) return;
    if (workspace) set({ workspace });
    const { jobId, savedRules, samples } = get();
    if (jobId === undefined) return workspace?.jobs[0] === undefined ? undefined : get().openJob(workspace.jobs[0]);
    const newId = workspace?.renamedJobs.get(jobId);
    if (newId !== undefined) {
      moveSelectedSample(jobId, newId);
      return get().openJob(newId);
    }
    const found = await read(jobId);
    // A call cut short by a lost connection says nothing about the job.
    if (opening !== newestOpening || (!found.job && !get().connected)) return;
    // A save or a new sample overtook this reading.
    if (get().savedRules !== savedRules || get().samples !== samples) return refresh();
    const { job } = get();
    set({ ...found, job: job?.version === found.job?.version ? job : found.job });
  }

  function confirmUnload(event: BeforeUnloadEvent): void {
    if (describeUnsavedWork(get()).length) event.preventDefault();
  }
  addEventListener('beforeunload', confirmUnload);

  const refresh: () => void = coalesce(reread);

  function follow(job: string | undefined): void {
    following?.unsubscribe();
    following = api.jobs.changes.subscribe({ job }, { onData: refresh });
  }

  return {
    workspace: undefined,
    workspaceFault: undefined,
    jobId: undefined,
    job: undefined,
    jobOnDisk: undefined,
    jobFault: undefined,
    recentWorkspaces: { parent: '', recent: [] },
    refresh,

    async loadRecentWorkspaces() {
      set({ recentWorkspaces: await api.workspaces.recent.query() });
    },

    async openWorkspace() {
      try {
        const [workspace] = await Promise.all([
          api.jobs.list.query(),
          get().loadSettings(),
          get().loadRecentWorkspaces(),
        ]);
        for (const [oldId, newId] of workspace.renamedJobs) moveSelectedSample(oldId, newId);
        const { job: lastId = '' } = get().place;
        const id = workspace.renamedJobs.get(lastId) ?? workspace.jobs.find((id) => id === lastId) ?? workspace.jobs[0];
        if (id === undefined) follow(undefined);
        else await get().openJob(id);
        set({ workspace, workspaceFault: undefined });
      } catch (error) {
        set({ workspaceFault: reasonOf(error) });
      }
    },

    async openJob(id) {
      const opening = ++newestOpening;
      await get().keepDraft();
      const { jobId = '', workspace } = get();
      const isSameJob = id === (workspace?.renamedJobs.get(jobId) ?? jobId);
      const message = isSameJob ? undefined : describeUnsavedDraft(get());
      if (
        message &&
        !(await get().requestConfirmation({ title: 'Leave this job?', message, confirmLabel: 'Discard the edits' }))
      ) {
        shownOpening = opening;
        return;
      }
      const opened = await read(id);
      if (opening !== newestOpening) return;
      shownOpening = opening;
      set({ ...opened, jobId: id });
      get().setPlace({ job: id });
      follow(id);
    },

    async createJob(name, kind) {
      await api.jobs.create.mutate({ name, kind });
      await get().openJob(name);
    },

    async addTarget(name) {
      const { jobId: job, report } = get();
      if (job !== undefined) await api.definition.addTarget.mutate({ job, name }).then(refresh, report);
    },

    async switchWorkspace(folder, { create }) {
      await get().keepDraft();
      const message = describeUnsavedWork(get()).join(' ');
      if (
        message &&
        !(await get().requestConfirmation({ title: 'Leave this workspace?', message, confirmLabel: 'Leave' }))
      )
        return;
      const id = await api.workspaces.open.mutate({ folder, create });
      removeEventListener('beforeunload', confirmUnload);
      studio.enter(id);
    },
  };
}
