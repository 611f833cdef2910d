import { messageOf } from '../python/errors.ts';
import type { NoticeTally } from '../runner/notices.ts';
import type { InputNotice } from './types.ts';

/** The reader's messages name the command line's options, where the screen has fields. */
export function forScreen(message: string): string {
  return message
    .replace(' with --encoding,', ',')
    .replace('with --encoding', 'with the encoding')
    .replace('any --encoding', 'any encoding')
    .replace('pass --format lines', 'choose the format Lines')
    .replace('pass --header', 'set First row to Column names')
    .replace('pass --no-header', 'set First row to An event')
    .replace('--multiline regex', 'first-line pattern')
    .replace('--multiline', 'A first-line pattern');
}

export function faultOf(error: unknown): string {
  return forScreen(messageOf(error));
}

export function noticesOf(tally: NoticeTally): InputNotice[] {
  return tally.all.map((notice) => ({ ...notice, message: forScreen(notice.message) }));
}
