import { splitQuery } from '../query/split.ts';
import type { Channel } from './channel.ts';
import { RemoteError } from './errors.ts';
import { pages } from './search.ts';
import type { CaptureRequest, CaptureResult, Watch } from './types.ts';

export async function captureEvents(
  channel: Channel,
  request: CaptureRequest,
  write: (lines: string) => unknown,
  { onProgress, signal }: Watch<{ events: number }>,
): Promise<CaptureResult> {
  if (splitQuery(request.query).sql !== undefined)
    throw new RemoteError('InvalidQueryString', 'A capture takes events, so give a search without "|" and SQL.');
  const result = { events: 0, cut: false };
  for await (const { rows, complete, cut } of pages(
    channel,
    { ...request, limit: request.limit ?? Infinity },
    signal,
  )) {
    if (!complete)
      throw new RemoteError('Incomplete', 'The service searched only a part of the events. Narrow the time range.');
    await write(rows.map((row) => `${JSON.stringify(row)}\n`).join(''));
    result.events += rows.length;
    result.cut = cut;
    onProgress?.({ events: result.events });
  }
  return result;
}
