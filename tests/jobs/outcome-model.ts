import * as fc from 'fast-check';
import { expect } from 'vitest';
import { jobStatus } from '../../engine/publish/index.ts';
import { serviceAt } from '../publish/support.ts';
import { group, newProject, eventually as waitUntil } from './project.ts';

interface SourceEvent {
  id: string;
  /** The rules fail on an event whose level is above their `maxLevel`. */
  level: number;
  /** `keep` is delivered, `drop` is dropped, and `app` goes to the logstore that the event names. */
  pieces: string[];
}

const createScript = (maxLevel: number) => `e_set("app", "late")
e_split("piece")
e_if(op_gt(ct_int(v("level")), ${maxLevel}), e_set("n", ct_int(op_add("x", v("id")))))
e_if(op_eq(v("piece"), "drop"), e_drop())
e_if(op_eq(v("piece"), "app"), e_output(logstore=v("app")))`;

const eventArbitrary = fc.record({
  level: fc.nat(3),
  pieces: fc.array(fc.constantFrom('keep', 'drop', 'app'), { minLength: 1, maxLength: 3 }),
});
const writeArbitrary = fc.record({
  type: fc.constant('write'),
  events: fc.array(eventArbitrary, { minLength: 1, maxLength: 8, size: 'max' }),
});
const commandArbitrary = fc.oneof(
  writeArbitrary,
  fc.record({ type: fc.constant('update'), maxLevel: fc.nat(3) }),
  fc.record({ type: fc.constantFrom('replay', 'rerun') }),
  fc.record({ type: fc.constantFrom('replay', 'discard', 'create-logstore', 'recreate-source') }),
);

/** Each begins with a write. */
export const commandsArbitrary = fc
  .tuple(writeArbitrary, fc.array(commandArbitrary, { minLength: 7, maxLength: 10 }))
  .map(([first, others]) => [first, ...others]);

/** The expected state of one job. */
class Model {
  maxLevel = 0;
  hasLateLogstore = false;
  source: SourceEvent[] = [];
  waiting: SourceEvent[] = [];
  /** Of the present run: whether each event's last outcome is a failure. */
  isFailedByEvent = new Map<SourceEvent, boolean>();
  outputIds: string[] = [];

  process(events: readonly SourceEvent[]): void {
    for (const event of events) {
      const isFailed = event.level > this.maxLevel || (!this.hasLateLogstore && event.pieces.includes('app'));
      this.isFailedByEvent.set(event, isFailed);
      if (isFailed) this.waiting.push(event);
      else this.outputIds.push(...event.pieces.filter((piece) => piece === 'keep').map(() => event.id));
    }
  }

  getCounts() {
    const pieces = [...this.isFailedByEvent].flatMap(([event, isFailed]) => (isFailed ? [] : event.pieces));
    const dropped = pieces.filter((piece) => piece === 'drop').length;
    const failed = [...this.isFailedByEvent.values()].filter(Boolean).length;
    return { read: this.isFailedByEvent.size, delivered: pieces.length - dropped, dropped, failed };
  }
}

/** Runs `commands` on a new job, and compares its failed events, outputs and counts with the model's. */
export async function checkCommands(service: { url: string }, commands): Promise<void> {
  const project = await newProject(service);
  const model = new Model();
  let nextId = 0;
  const actions = {
    async write({ events }) {
      const written = events.map((event) => ({ ...event, id: String(nextId++) }));
      await project.write(
        group(written.map(({ id, level, pieces }) => ({ id, level: `${level}`, piece: `${pieces}` }))),
      );
      model.source.push(...written);
      model.process(written);
    },
    async update({ maxLevel }) {
      await project.update(createScript(maxLevel));
      model.maxLevel = maxLevel;
    },
    async replay() {
      await project.call('PUT /jobs/job/failedevents?action=REPLAY');
      model.process(model.waiting.splice(0));
    },
    async discard() {
      await project.call('DELETE /jobs/job/failedevents');
      model.waiting = [];
    },
    async rerun() {
      await project.call('PUT /jobs/job?action=RERUN');
      model.waiting = model.waiting.filter((event) => !model.source.includes(event));
      model.isFailedByEvent.clear();
      model.process(model.source);
    },
    async 'create-logstore'() {
      if (!model.hasLateLogstore) await project.addLogstore('late');
      model.hasLateLogstore = true;
    },
    async 'recreate-source'() {
      await project.call('DELETE /logstores/source');
      await project.addLogstore('source');
      model.source = [];
    },
  };
  const checkEvents = async () => {
    const { scheduleId } = await project.job();
    const [{ checkpoint }] = await project.call(`GET /logstores/source/consumergroups/etl-${scheduleId}`);
    const { cursor } = await project.call('GET /logstores/source/shards/0?type=cursor&from=end');
    if (model.source.length > 0) expect(checkpoint).toBe(cursor);
    const { results, total, replaying } = await project.failed('?size=500');
    expect(results.map(({ fields }) => fields.id)).toEqual(model.waiting.map(({ id }) => id));
    expect([total, replaying]).toEqual([model.waiting.length, false]);
    expect(await project.ids()).toEqual(model.outputIds);
  };

  await project.create(createScript(model.maxLevel));
  for (const command of commands) {
    await actions[command.type](command);
    await waitUntil(checkEvents);
  }

  // A job reports its last counts when it stops.
  await project.call('PUT /etls/job?action=STOP');
  const { activity } = await jobStatus(serviceAt(service.url), { project: project.name, name: 'job' });
  expect(activity.totals).toEqual(model.getCounts());
  expect(activity.failures.reduce((sum, { count }) => sum + count, 0)).toBe(activity.totals.failed);

  // Whatever the period, no run's count is negative and the counts balance.
  const [accept, copies, delivered, dropped, failed] = await Promise.all(
    ['accept', 'copies', 'delivered', 'dropped', 'failed'].map((count) =>
      project.sums(`progress.${count}`, '__tag__:__schedule_id__', '__time__'),
    ),
  );
  for (const key of Object.keys(accept)) {
    expect(Math.min(accept[key], failed[key])).toBeGreaterThanOrEqual(0);
    expect(accept[key] + copies[key]).toBe(delivered[key] + dropped[key] + failed[key]);
  }
}
