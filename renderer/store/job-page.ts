import type { InstanceFilter } from '../../engine/publish/instance-filters.ts';
import type { JobRef } from '../../engine/publish/types.ts';
import type { LogstoreRef } from '../../engine/remote/types.ts';
import { formatCount, plural, reasonOf } from '../format.ts';
import type { Answers, Studio } from '../studio.ts';
import type { IdeState } from './index.ts';
import { connectionOf, repeated } from './publishing.ts';
import type { SliceTools } from './slice.ts';

export type PageStatus = Answers['published']['status'];
export type JobAction = Parameters<Studio['api']['published']['act']['mutate']>[0]['action'];
type InstancesAction = Parameters<Studio['api']['published']['changeInstances']['mutate']>[0]['action'];

const [HOUR, WEEK] = [3600, 7 * 86_400];

/** A job on the chosen connection. */
export interface JobPage {
  readonly ref: JobRef;
  /** How far back it looks. */
  readonly seconds: number;
  /** Of a Scheduled SQL job's instances. */
  readonly offset: number;
  readonly filter?: InstanceFilter | undefined;
  readonly status?: PageStatus | undefined;
  /** Why the last look failed. `status` is then an earlier one's. */
  readonly fault?: string | undefined;
  /** What the service is being asked to do, such as "Stopping". */
  readonly doing?: string | undefined;
  /** How that ended. */
  readonly outcome?: string | undefined;
}

export interface JobPageSlice {
  /** It covers the job while it is open. A logstore's page covers it in turn. */
  jobPage: JobPage | undefined;
  openJobPage(job: JobRef & { kind: PageStatus['kind'] }): void;
  closeJobPage(): void;
  refreshJobPage(change?: Partial<Pick<JobPage, 'seconds' | 'offset' | 'filter'>>): void;
  // These three reject with the reason.
  actOnJob(action: JobAction): Promise<void>;
  retryInstance(id: string, force?: boolean): Promise<void>;
  changeInstances(action: InstancesAction): Promise<void>;
  /** One for whose lack the job is held. */
  createDestination(logstore: LogstoreRef): Promise<void>;
  replayFailed(): Promise<void>;
  /** Makes them the open job's sample. */
  openFailedEvents(): Promise<void>;
}

/** Whether the page is about the job that is open beneath it. */
export const isOwnPage = ({ jobPage, job }: IdeState): boolean =>
  job !== undefined &&
  jobPage?.ref.name === job.definition.name &&
  jobPage.ref.project === job.definition.source.project;

const DOING: Record<JobAction, string> = {
  start: 'Starting',
  stop: 'Stopping',
  rerun: 'Starting over',
  delete: 'Deleting',
  discardFailed: 'Discarding the failed events',
};

export function createJobPageSlice({ set, get, watch, studio: { api } }: SliceTools<JobPageSlice>): JobPageSlice {
  const closeJobPage = (): void => get().jobPage && set({ jobPage: undefined });

  /** Does nothing if the user has left that page. */
  function change({ ref }: JobPage, fields: Partial<JobPage>): void {
    const { jobPage } = get();
    if (jobPage?.ref === ref) set({ jobPage: { ...jobPage, ...fields } });
  }

  const placeOf = ({ ref }: JobPage) => ({ connection: connectionOf(get()), ...ref });

  const look = repeated(get, async () => {
    const { jobPage: page, queryPage } = get();
    if (!page || queryPage) return;
    const { seconds, offset, filter } = page;
    await api.published.status.query({ ...placeOf(page), seconds, offset, filter }).then(
      (status) => change(page, { status, fault: undefined }),
      (error: unknown) => change(page, { fault: reasonOf(error) }),
    );
  });

  /** `call` may give a sentence on how it ended. */
  async function work(doing: string, call: (place: ReturnType<typeof placeOf>) => Promise<unknown>): Promise<void> {
    const page = get().jobPage;
    if (!page) return;
    change(page, { doing, outcome: undefined });
    try {
      const outcome = await call(placeOf(page));
      if (typeof outcome === 'string') change(page, { outcome });
    } finally {
      change(page, { doing: undefined });
      get().followConnection();
      look();
    }
  }

  watch(({ jobId, tool, view, sample }) => [jobId, tool, view, sample?.name, sample?.live?.feed], closeJobPage);
  watch(({ queryPage }) => [queryPage === undefined], look);
  watch(
    (state) => [connectionOf(state)],
    () => {
      const page = get().jobPage;
      if (page) set({ jobPage: { ref: { ...page.ref }, seconds: page.seconds, offset: 0 } });
      look();
    },
  );

  return {
    jobPage: undefined,
    closeJobPage,
    openJobPage({ project, name, kind }) {
      get().closeLogstore();
      set({ jobPage: { ref: { project, name }, seconds: kind === 'transformation' ? HOUR : WEEK, offset: 0 } });
      get().followConnection();
      look();
    },
    refreshJobPage(fields = {}) {
      const page = get().jobPage;
      if (page) change(page, fields);
      look();
    },

    actOnJob: (action) =>
      work(DOING[action], async (place) => {
        await api.published.act.mutate({ ...place, action });
        if (action === 'delete') closeJobPage();
        return action === 'discardFailed' ? 'The failed events were discarded.' : undefined;
      }),

    retryInstance: (instance, force = false) =>
      work('Asking for a retry', (place) => api.published.retry.mutate({ ...place, instance, force })),

    changeInstances: (action) =>
      work(action === 'dismiss' ? 'Dismissing' : 'Asking for retries', async (jobRef) => {
        const instances = plural(await api.published.changeInstances.mutate({ ...jobRef, action }), 'instance');
        return action === 'dismiss' ? `Dismissed ${instances}.` : `Asked for a retry of ${instances}.`;
      }),

    createDestination: (logstore) =>
      work('Creating the logstore', ({ connection }) =>
        api.publishing.createLogstores.mutate({ connection, places: [logstore] }),
      ).catch(get().report),

    replayFailed: () =>
      work('Replaying the failed events', async (place) => {
        const { count } = await api.published.replay.mutate(place);
        return `The replay has ended. ${count ? `${plural(count, 'failed event')} left.` : 'No failed event is left.'}`;
      }).catch(get().report),

    openFailedEvents: () =>
      work('Fetching the failed events', (place) =>
        get().changeSamples(async (job) => {
          const { sample, events, cut } = await api.published.captureFailed.mutate({ ...place, job });
          if (cut) get().report(`More events failed. ${sample.name} holds only the first ${formatCount(events)}.`);
          return sample;
        }),
      ),
  };
}
