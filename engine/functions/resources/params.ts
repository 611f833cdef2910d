import { Float, type Value } from '../../python/values.ts';
import { type Param, p } from '../../runtime/params.ts';
import { type Type, t } from '../../runtime/types.ts';
import type { Timing } from './requests.ts';

/** Settings of a live connection take any value, so that a preview works without the job's secrets. */
export const setting: Type<Value> = { ...t.any, name: 'string' };
export const credential: Type<Value> = { ...setting, role: 'secret' };

/** A setting as a connection takes it. None is empty. */
export const textOf = (value: Value): string => (value === null ? '' : t.text.convert(value));

const secondsType: Type<number> = {
  ...t.number,
  convert(value) {
    const number = t.number.convert(value);
    return number instanceof Float ? number.value : Number(number);
  },
};

export const seconds = (usual: number, doc: string): Param<number> => p.default(secondsType, usual, doc);

export const firstRetry = seconds(1, 'Seconds before a failed read is first tried again.');
export const longestRetry = seconds(60, 'The most seconds between tries; the wait doubles up to this.');

export const securityToken = p.optional(
  credential,
  'The security token of temporary (STS) credentials. Only on Sluice.',
);

export function timingOf(
  every: number,
  args: { readonly base_retry_back_off: number; readonly max_retry_back_off: number },
): Timing {
  return { every, firstRetry: args.base_retry_back_off, longestRetry: args.max_retry_back_off };
}
