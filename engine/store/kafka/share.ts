import { pause } from '../clock.ts';
import type { Share } from '../types.ts';
import { isAnswer, kafkaError, mayPass } from './client/failures.ts';
import type { Member } from './client/group.ts';

const HEARTBEAT_MS = 1000;
const REJOIN_ANSWERS = ['REBALANCE_IN_PROGRESS', 'UNKNOWN_MEMBER_ID', 'ILLEGAL_GENERATION'];

/** What a group's members divide among them. */
export interface Parts {
  count(): number;
  /** Does one part until `lost` fires. If it rejects or calls `again`, it is begun anew while the part is still ours. */
  run(index: number, lost: AbortSignal, again: () => void): Promise<void>;
  /** Called with each heartbeat. */
  report?(indexes: number[]): Promise<void>;
}

interface Running {
  stopper: AbortController;
  ended: Promise<void>;
}

/** Keeps a node in a group, and runs the parts that the group gives it. All stop before the node joins again. */
export class GroupShare implements Share {
  readonly #member: Member;
  readonly #parts: Parts;
  readonly #sessionMs: number;
  readonly #warn: (error: Error) => void;
  readonly #leaving = new AbortController();
  readonly #running = new Map<number, Running>();
  readonly #left: Promise<void>;

  constructor(member: Member, parts: Parts, sessionMs: number, warn: (error: Error) => void) {
    this.#member = member;
    this.#parts = parts;
    this.#sessionMs = sessionMs;
    this.#warn = warn;
    this.#left = this.#takePart();
  }

  leave(): Promise<void> {
    if (!this.#leaving.signal.aborted) {
      this.#leaving.abort();
      this.#member.interrupt();
      void this.#stopAll();
    }
    return this.#left;
  }

  async #takePart(): Promise<void> {
    const { signal } = this.#leaving;
    while (!signal.aborted) {
      try {
        const count = this.#parts.count();
        await this.#hold(await this.#member.join(count), count);
      } catch (error) {
        if (!isAnswer(error, ...REJOIN_ANSWERS) && !signal.aborted) {
          if (!mayPass(error)) this.#warn(kafkaError(error, 'share out work'));
          await pause(HEARTBEAT_MS, this.#leaving.signal);
        }
      }
      // Ending may take a while, and the others are to wait for it.
      const beating = setInterval(() => this.#member.heartbeat().catch(() => {}), HEARTBEAT_MS);
      await this.#stopAll();
      clearInterval(beating);
    }
    await this.#member.leave();
  }

  /** Ends when the parts are no longer surely ours. Each round starts with the coordinator's word that they are. */
  async #hold(indexes: number[], count: number): Promise<void> {
    let heardAt = performance.now();
    const isSilent = () => performance.now() - heardAt > this.#sessionMs;
    const holds = () => !this.#leaving.signal.aborted && !isSilent() && this.#parts.count() === count;
    while (holds()) {
      for (const index of indexes) if (!this.#running.has(index)) this.#begin(index);
      await this.#parts.report?.(indexes).catch(() => {});
      for (let isHeard = false; !isHeard;) {
        await pause(HEARTBEAT_MS, this.#leaving.signal);
        if (!holds()) return;
        const askedAt = performance.now();
        try {
          await this.#member.heartbeat();
          heardAt = askedAt;
          isHeard = true;
        } catch (error) {
          if (!mayPass(error)) throw error;
        }
      }
    }
  }

  #begin(index: number): void {
    const stopper = new AbortController();
    const again = () => {
      stopper.abort();
      void running.ended.then(() => this.#running.get(index) === running && this.#running.delete(index));
    };
    const running: Running = { stopper, ended: this.#parts.run(index, stopper.signal, again).catch(again) };
    this.#running.set(index, running);
  }

  async #stopAll(): Promise<void> {
    const running = [...this.#running.values()];
    for (const { stopper } of running) stopper.abort();
    await Promise.all(running.map(({ ended }) => ended));
    this.#running.clear();
  }
}
