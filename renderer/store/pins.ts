import { shallow } from 'zustand/shallow';
import type { Pin } from '../../app/studio/pins.ts';
import type { EventDetail, EventId } from '../../engine/preview/types.ts';
import { plural } from '../format.ts';
import type { IdeState } from './index.ts';
import type { Sample } from './samples.ts';
import type { SliceTools } from './slice.ts';

export interface PinsSlice {
  pins: readonly Pin[];
  /** Pins or unpins the selected event, piece or copy. */
  togglePin(): void;
  /** Asks first if the sample of one of them has changed. */
  unpin(pins: readonly Pin[]): Promise<void>;
  showPin(pin: Pin): void;
  /** Of the pinned events, or of the selected one if none is pinned. */
  makeTest(): Promise<void>;
}

/** Feeds are numbered anew in each window. */
const getSampleVersion = ({ live, bytes, modified }: Sample): string =>
  live ? `${performance.timeOrigin} ${live.feed}` : `${bytes} ${modified}`;

/** Undefined until the preview holds the present sample. */
export const getPinnableEvent = ({ selected, preview }: IdeState): EventId | undefined => preview && selected;

function findPin(pins: readonly Pin[], sample: string | undefined, detail: EventDetail | undefined): Pin | undefined {
  return pins.find(
    (pin) =>
      pin.sample === sample &&
      pin.input === detail?.after.id.input &&
      pin.inputDigest === detail.inputDigest &&
      shallow(pin.identity, detail.identity),
  );
}

export const selectedPinOf = ({ pins, sample, detail }: IdeState): Pin | undefined =>
  findPin(pins, sample?.name, detail);

export function createPinsSlice({ set, get, watch, studio: { api } }: SliceTools<PinsSlice>): PinsSlice {
  let queue: Promise<void> = Promise.resolve();
  /** The last test that was made with the selected event in it. Asking for the same test again shows this one. */
  let lastTest: { readonly name: string; readonly origin: readonly unknown[] } | undefined;
  /** The pin to open once the preview has come to its event. */
  let pendingPin: Pin | undefined;

  /** Changes take turns, so that keys pressed in quick succession each see what the last one did. */
  function change(work?: (job: string) => Promise<unknown>): void {
    const { job, report } = get();
    if (!job) return;
    const isOpen = (): boolean => get().job?.id === job.id;
    queue = queue
      .then(async () => {
        if (isOpen()) await work?.(job.id).catch(report);
        const pins = await api.tests.pins.query({ job: job.id });
        if (isOpen()) set({ pins });
      })
      .catch(report);
  }

  function openPendingPin(): void {
    const { preview, sample, showEvents, selectEvent, report } = get();
    const pin = pendingPin;
    if (pin?.sample !== sample?.name) pendingPin = undefined;
    if (!pin || !pendingPin || !preview) return;
    const { status, ledger, sample: state } = preview.summary;
    const isRunning = status === 'running';
    if (isRunning && state.forgotten + ledger.read <= pin.input) return;
    pendingPin = undefined;
    change(async (job) => {
      const event = await api.tests.locatePin.mutate({ job, pin: pin.id });
      if (get().sample !== sample) return;
      if (event) {
        showEvents({});
        selectEvent(event);
      } else if (isRunning) {
        // It has moved, perhaps to a part that is still to be evaluated.
        pendingPin ??= { ...pin, input: Infinity };
        openPendingPin();
      } else {
        const scope = status === 'cancelled' ? `The evaluated part of ${pin.sample}` : pin.sample;
        report(`${scope} no longer has this event. The pinned copy can still be made a test.`);
      }
    });
  }

  /** Asks to add the targets that job.yml lacks, since a test that expects one would fail. */
  async function createTest(job: string, rules: string, event: EventId | undefined): Promise<string | undefined> {
    const { pins, requestConfirmation, addTarget } = get();
    const create = () =>
      pins.length
        ? api.tests.fromPins.mutate({ job, rules, pins: pins.map(({ id }) => id) })
        : event && api.tests.fromEvent.mutate({ job, rules, event });
    const creation = await create();
    if (!creation || 'name' in creation) return creation?.name;
    const isConfirmed = await requestConfirmation({
      title: 'Add the missing targets?',
      message: `The rules send these events to ${creation.missingTargets.join(', ')}, which job.yml lacks, so the test would fail.`,
      confirmLabel: 'Add and make the test',
    });
    if (!isConfirmed) return undefined;
    for (const name of creation.missingTargets) await addTarget(name);
    const retried = await create();
    return retried && 'name' in retried ? retried.name : undefined;
  }

  watch(
    ({ job }) => [job?.id],
    () => {
      pendingPin = undefined;
      set({ pins: [] });
      change();
    },
  );
  watch(({ preview }) => [preview], openPendingPin);

  return {
    pins: [],

    togglePin() {
      const [event, { sample }] = [getPinnableEvent(get()), get()];
      if (!event || !sample) return;
      const source = { sample: sample.name, version: getSampleVersion(sample) };
      change(async (job) => {
        // The store's own detail may still be that of the event selected before.
        const pin = findPin(get().pins, sample.name, await api.preview.detail.query(event));
        await (pin ? api.tests.unpin.mutate({ job, pins: [pin.id] }) : api.tests.pin.mutate({ job, ...source, event }));
      });
    },

    async unpin(pins) {
      const isInSample = (pin: Pin): boolean =>
        get().samples.some((sample) => sample.name === pin.sample && getSampleVersion(sample) === pin.version);
      const orphanCount = pins.filter((pin) => !isInSample(pin)).length;
      const message = `The sample has changed or gone for ${plural(orphanCount, 'pinned event')}, so the pin may be the only copy.`;
      if (orphanCount > 0 && !(await get().requestConfirmation({ title: 'Unpin?', message, confirmLabel: 'Unpin' })))
        return;
      change((job) => api.tests.unpin.mutate({ job, pins: pins.map(({ id }) => id) }));
      await queue;
    },

    showPin(pin) {
      const { samples, sample: current, selectSample, report } = get();
      const sample = [current, ...samples].find((sample) => sample?.name === pin.sample);
      if (!sample) return report(`${pin.sample} has gone. The pinned copy can still be made a test.`);
      if (sample !== current) selectSample(sample);
      pendingPin = pin;
      openPendingPin();
    },

    makeTest() {
      const event = getPinnableEvent(get());
      change(async (job) => {
        const { rules, pins, showTest, runTests } = get();
        if (rules === null) return;
        const origin = [job, rules, get().sample, event?.input];
        const hasSelectedEvent = pins.length === 0 || selectedPinOf(get()) !== undefined;
        const sameTest = pins.length === 0 && shallow(lastTest?.origin, origin) ? lastTest?.name : undefined;
        if (sameTest && (await api.tests.list.query({ job })).includes(sameTest)) return showTest(sameTest);
        const name = await createTest(job, rules, event);
        if (name === undefined) return;
        lastTest = hasSelectedEvent ? { name, origin } : undefined;
        showTest(name);
        void runTests();
      });
      return queue;
    },
  };
}
