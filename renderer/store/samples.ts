import type { Sample as SampleFile, SampleRef } from '../../app/studio/samples.ts';
import type { InputOptions } from '../../engine/input/index.ts';
import type { SliceTools } from './slice.ts';

export interface Sample extends SampleFile {
  /** Set for the tail or the replay, which has no file. */
  readonly live?: { readonly feed: number; readonly replayOf: SampleRef | undefined };
}

export interface SamplesSlice {
  samples: readonly Sample[];
  /** One of `samples`: the one that the preview reads. */
  sample: Sample | undefined;
  upload: { readonly name: string; readonly share: number } | undefined;
  selectSample(sample: Sample): void;
  /** Adds a scratch sample and selects it. Resolves to whether that worked. */
  addSample(name: string, contents: Blob): Promise<boolean>;
  /** Moves a scratch sample into the job's folder. */
  keepSample(name: string): Promise<boolean>;
  /** Asks first. */
  discardSample(name: string): Promise<boolean>;
  /** Rejects if they cannot be used. */
  setSampleOptions(sample: SampleRef, options: InputOptions): Promise<void>;
  /** `work` changes the job's samples, and may give the one to select. */
  changeSamples(work: (job: string) => Promise<SampleRef | undefined>): Promise<boolean>;
  /** Lists and selects the tail or the replay, or takes it off the list. */
  showLiveSample(sample: Sample | undefined): void;
}

export function createSamplesSlice({ set, get, watch, studio }: SliceTools<SamplesSlice>): SamplesSlice {
  const { api } = studio;

  let listedJob: string | undefined;

  const files = (): Sample[] => get().samples.filter(({ live }) => !live);

  function show(
    files: readonly Sample[],
    wanted: SampleRef | undefined,
    live = get().samples.filter(({ live }) => live),
  ): void {
    const sample =
      live.find((sample) => sample === wanted) ??
      files.find(({ name, scratch }) => name === wanted?.name && scratch === wanted.scratch);
    const samples = [...files, ...live];
    set({ samples, sample: sample ?? samples[0] });
  }

  function remember(job: string, { name, scratch }: SampleRef): void {
    get().setPlace({ samples: { ...get().place.samples, [job]: { name, scratch } } });
  }

  /** A sample that is as it was keeps its identity, and so its preview. */
  const same = (found: Sample): Sample =>
    get().samples.find(
      ({ name, scratch, bytes, modified }) =>
        name === found.name && scratch === found.scratch && bytes === found.bytes && modified === found.modified,
    ) ?? found;

  /** A large file is selected as soon as it begins to arrive. */
  async function upload(job: string, name: string, contents: Blob): Promise<SampleRef | undefined> {
    let early: Promise<Sample | undefined> = Promise.resolve(undefined);
    const findArriving = async (): Promise<Sample | undefined> => {
      const samples = await api.samples.list.query({ job });
      const arriving = samples.find(({ isArriving, bytes }) => isArriving && bytes === contents.size);
      if (arriving && get().jobId === job) show(samples.map(same), arriving);
      return arriving;
    };
    try {
      const added = await studio.upload(job, name, contents, (share) => {
        set({ upload: { name, share } });
        if (share < 1) early = early.then((found) => found ?? findArriving().catch(() => undefined));
      });
      // The user may have moved on to another sample meanwhile.
      return (await early) && get().sample?.name !== added.name ? undefined : added;
    } catch (error) {
      if (await early) await change(async () => undefined);
      throw error;
    } finally {
      set({ upload: undefined });
    }
  }

  async function change(work: (job: string) => Promise<SampleRef | undefined>): Promise<boolean> {
    const { jobId: job, report } = get();
    if (job === undefined) return false;
    try {
      const added = await work(job);
      if (added) remember(job, added);
      const samples = await api.samples.list.query({ job });
      if (get().jobId === job) show(samples.map(same), added ?? get().sample);
      return true;
    } catch (error) {
      report(error);
      return false;
    }
  }

  watch(
    ({ job }) => [job],
    () => {
      const { job, place, sample } = get();
      const isSameJob = job?.id === listedJob;
      listedJob = job?.id;
      // A tail goes on from job to job. A replay belongs to one job's sample.
      if (!isSameJob && get().samples.some(({ live }) => live?.replayOf)) get().closeLive();
      const files = job?.samples ?? [];
      show(isSameJob ? files.map(same) : files, isSameJob && sample?.live ? sample : job && place.samples[job.id]);
    },
  );

  watch(
    ({ jobOnDisk }) => [jobOnDisk],
    () => {
      const { jobOnDisk, sample } = get();
      if (jobOnDisk) show(jobOnDisk.samples.map(same), sample);
    },
  );

  return {
    samples: [],
    sample: undefined,
    upload: undefined,
    selectSample(sample) {
      const { job } = get();
      set({ sample });
      if (job && !sample.live) remember(job.id, sample);
    },
    addSample: (name, contents) => change((job) => upload(job, name, contents)),
    keepSample: (name) => change((job) => api.samples.keep.mutate({ job, name })),
    async discardSample(name) {
      const isConfirmed = await get().requestConfirmation({
        title: 'Discard this sample?',
        message: `${name} is a scratch sample, and Sluice has no other copy of it. This cannot be undone.`,
        confirmLabel: 'Discard',
      });
      return isConfirmed && change((job) => api.samples.discard.mutate({ job, name }).then(() => undefined));
    },
    async setSampleOptions(sample, options) {
      const { jobId: job } = get();
      if (job === undefined) return;
      await api.samples.setOptions.mutate({ job, sample, options });
      // A new identity starts a new preview.
      show(
        files().map((file) => (file.name === sample.name && file.scratch === sample.scratch ? { ...file } : file)),
        sample,
      );
    },
    changeSamples: change,
    showLiveSample(live) {
      const { job, place, sample } = get();
      const before = sample?.live ? job && place.samples[job.id] : sample;
      show(files(), live ?? before, live ? [live] : []);
    },
  };
}
