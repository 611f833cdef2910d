import { randomUUID } from 'node:crypto';
import { shake256 } from '@noble/hashes/sha3.js';

/** A clock and randomness under which an event gives the same result each time that it runs. */
export class Frozen {
  #position: () => number = () => 0;
  #lastPosition = -1;
  #draws = 0;
  private readonly time: number;
  private readonly seed: string;

  /** Users' rule tests store both, so the bytes that a seed gives must never change. */
  constructor(time = Date.now(), seed: string = randomUUID()) {
    this.time = time;
    this.seed = seed;
  }

  /** Call this before running events. `position` gives the place in the sample of the event that is running. */
  follow(position: () => number): void {
    this.#position = position;
    this.#lastPosition = -1;
  }

  readonly now = (): number => this.time;

  readonly randomBytes = (count: number): Uint8Array => {
    const position = this.#position();
    this.#draws = position === this.#lastPosition ? this.#draws + 1 : 0;
    this.#lastPosition = position;
    // Electron's node:crypto has no SHAKE256.
    return shake256(Buffer.from(`${this.seed} ${position} ${this.#draws}`), { dkLen: count });
  };
}
