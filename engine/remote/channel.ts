import { setTimeout as sleep } from 'node:timers/promises';
import type { ZodType } from 'zod';
import { MOST_LIST_ITEMS } from '../protocol/shapes.ts';
import type { Access } from '../workspace/connections.ts';
import { isCloud } from '../workspace/endpoint.ts';
import { notSls, RemoteError } from './errors.ts';
import { type Call, send, sendForBytes } from './sdk.ts';

/** Asked before each try, with the access that has just failed, if one has: a service may have moved. */
export type Locate = (failed?: Access) => Promise<Access>;

/** Before the second try, the third, and so on. */
const PAUSE_MILLISECONDS = [50, 200, 800];
/** A service that says it is busy is there, so it is worth a longer wait. */
const BUSY_PAUSE_MILLISECONDS = [...PAUSE_MILLISECONDS, 1000, 2000, 4000, 8000, 15_000];

export function parseReply<T>(text: string, schema: ZodType<T>, { endpoint }: Access): T {
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    throw notSls(endpoint);
  }
}

/** Carries calls to one service, and tries them again where that does no harm. */
export class Channel {
  private readonly locate: Locate;

  constructor(locate: Locate) {
    this.locate = locate;
  }

  async isCloud(): Promise<boolean> {
    return isCloud((await this.locate()).endpoint);
  }

  read<T>(call: Call, schema: ZodType<T>): Promise<T> {
    return this.#retry(call.signal, ['later', 'unknown'], async (access) =>
      parseReply(await send(access, call), schema, access),
    );
  }

  readBytes(call: Call): ReturnType<typeof sendForBytes> {
    return this.#retry(call.signal, ['later', 'unknown'], (access) => sendForBytes(access, call));
  }

  /** Reads every page. */
  async list<T>(call: Call, page: ZodType<{ total: number; items: T[] }>, size = MOST_LIST_ITEMS): Promise<T[]> {
    const all: T[] = [];
    for (;;) {
      const { total, items } = await this.read({ ...call, query: { ...call.query, offset: all.length, size } }, page);
      all.push(...items);
      if (items.length === 0 || all.length >= total) return all;
    }
  }

  /** Is sent again only if it is known not to have been carried out. `signal` never breaks off a try. */
  change({ signal, ...call }: Call): Promise<void> {
    return this.#retry(signal, ['later'], async (access) => {
      await send(access, call);
    });
  }

  async #retry<T>(
    signal: AbortSignal | undefined,
    outcomes: readonly RemoteError['outcome'][],
    attempt: (access: Access) => Promise<T>,
  ): Promise<T> {
    let failed: Access | undefined;
    for (let tries = 0; ; tries++) {
      const access = await this.locate(failed);
      try {
        return await attempt(access);
      } catch (error) {
        if (!(error instanceof RemoteError) || !outcomes.includes(error.outcome) || error.code === 'Timeout')
          throw error;
        const pause = (error.isBusy ? BUSY_PAUSE_MILLISECONDS : PAUSE_MILLISECONDS)[tries];
        if (pause === undefined) throw error;
        await sleep(pause, undefined, { signal });
        failed = access;
      }
    }
  }
}
