import type { LiveState, TailRequest } from '../../app/studio/live.ts';
import type { SampleRef } from '../../app/studio/samples.ts';
import type { SliceTools } from './slice.ts';
import { describeUnsavedTail } from './unsaved-work.ts';

export interface LiveSlice {
  /** Of the window's tail or replay, which is listed among the samples. */
  live: LiveState | undefined;
  /** `live.received` when it was last kept as a sample. */
  keptEventCount: number;
  /** What was last tailed in this window. */
  tailed: TailRequest | undefined;
  /** The user has scrolled the events away from the newest. */
  scrolledAway: boolean;
  /** Rejects if it cannot start. */
  startTail(request: TailRequest): Promise<void>;
  /** `speed` is undefined for all at once. */
  startReplay(sample: SampleRef, speed: number | undefined): Promise<void>;
  setReplaySpeed(speed: number | undefined): void;
  pauseLive(paused: boolean): void;
  stopLive(): void;
  /** Asks first if a tail has events that no sample holds. */
  closeLive(): Promise<void>;
  keepLive(): Promise<void>;
  setScrolledAway(away: boolean): void;
  followNewest(): void;
}

export function createLiveSlice({ set, get, watch, studio: { api } }: SliceTools<LiveSlice>): LiveSlice {
  let states: { unsubscribe(): void } | undefined;
  const send = (call: Promise<unknown>): void => void call.catch(get().report);

  function show(feed: number, name: string, replayOf?: SampleRef): void {
    states?.unsubscribe();
    set({ live: undefined, keptEventCount: 0 });
    states = api.live.states.subscribe(undefined, { onData: (live) => live.id === feed && set({ live }) });
    get().showLiveSample({
      name: `${name} (${replayOf ? 'replay' : 'tail'})`,
      scratch: false,
      bytes: 0,
      modified: 0,
      live: { feed, replayOf },
    });
  }

  watch(
    ({ sample, query }) => [sample, query],
    () => set({ scrolledAway: false }),
  );

  watch(
    ({ connected }) => [connected],
    () => {
      const { connected, live } = get();
      const error = 'The connection to Sluice was lost, and these events with it.';
      if (live && !connected) set({ live: { ...live, status: 'ended', received: 0, error } });
    },
  );

  return {
    live: undefined,
    keptEventCount: 0,
    tailed: undefined,
    scrolledAway: false,
    async startTail(request) {
      show(await api.live.tail.mutate(request), request.pattern.split(/[/\\]/).at(-1) || request.pattern);
      set({ tailed: request });
    },
    async startReplay({ name, scratch }, speed) {
      const { jobId: job, live, report } = get();
      if (job === undefined) return;
      if (live?.received && !live.replay)
        return report('A replay would replace the tail and its events. Stop and close the tail first.');
      const sample = { name, scratch };
      await api.live.replay.mutate({ job, sample, speed }).then((feed) => show(feed, name, sample), report);
    },
    setReplaySpeed: (speed) => send(api.live.setSpeed.mutate({ speed })),
    pauseLive: (paused) => send(api.live.pause.mutate(paused)),
    stopLive: () => send(api.live.stop.mutate()),
    async closeLive() {
      const message = describeUnsavedTail(get());
      if (
        message &&
        !(await get().requestConfirmation({ title: 'Close the tail?', message, confirmLabel: 'Discard the events' }))
      )
        return;
      states?.unsubscribe();
      set({ live: undefined });
      get().showLiveSample(undefined);
      send(api.live.close.mutate());
    },
    async keepLive() {
      const { live, changeSamples } = get();
      if (!live) return;
      const name = live.replay ? 'replay' : 'tail';
      const isKept = await changeSamples((job) => api.live.keep.mutate({ job, feed: live.id, name }));
      if (isKept && get().live?.id === live.id) set({ keptEventCount: live.received });
    },
    setScrolledAway: (scrolledAway) => scrolledAway !== get().scrolledAway && set({ scrolledAway }),
    followNewest() {
      get().showEvents(get().query);
      set({ scrolledAway: false });
    },
  };
}
