import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { nextRuns, parseSchedule } from '../schedule/index.ts';
import { planBackfill } from './backfill.ts';
import { formatTime, scheduleOf } from './settings.ts';

const START = 1_767_225_600;

it('planBackfill gives the first and last of the runs that are due', async () => {
  const schedules = fc.constantFrom({ every: '1m', delay: '30s' }, { every: '7m' }, { cron: '5,6 */2 * * *' });
  const offset = fc.integer({ min: 1, max: 20_000 });
  await fc.assert(
    fc.property(schedules, offset, fc.option(offset), (schedule, elapsed, duration) => {
      const range = { from: formatTime(START), ...(duration && { to: formatTime(START + duration) }) };
      const definition = { schedule, range, window: { from: '@m-1m', to: '@m' } };
      const runs = nextRuns(parseSchedule(scheduleOf(definition)), 0, schedule.cron ? 10 : 400);
      const due = runs.filter(({ startTime }) => startTime <= START + elapsed);
      expect(planBackfill(definition, { configuration: { fromTime: START } }, undefined, START + elapsed)).toEqual(
        runs[0]?.startTime < START + elapsed
          ? { firstWindow: due[0].window, lastWindow: due.at(-1).window, continues: runs.length > due.length }
          : undefined,
      );
    }),
  );
});
