import { Fragment, type ReactNode, useContext } from 'react';
import type { Review } from '../../../app/studio/form-review.ts';
import type { SqlForm } from '../../../engine/workspace/form.ts';
import { formatRange, formatTime } from '../query/time.ts';
import { About, OWN_ENDPOINT, PlaceFields, Range, Source } from './common.tsx';
import { boxesOf, type Editing, Faults, Part, Select } from './fields.tsx';
import { Rows } from './Rows.tsx';

const MODES = { log2log: 'Logs', log2metric: 'Metrics, from columns', metric2metric: 'Metrics, from metrics' };
const NAMES = { placeholder: 'Names, with commas between' };

export function SqlParts({ review, ...editing }: Editing<SqlForm> & { review: Review | undefined }) {
  return (
    <>
      <About {...editing} />
      <Source {...editing} takesKey={false} />
      <Destination {...editing} />
      <Schedule {...editing} review={review} />
      <Range {...editing} start="When it is published" hint="Schedule times; past ones are back-filled." />
      <Write {...editing} />
      <Running {...editing} />
    </>
  );
}

function Destination({ form: { destination }, change }: Editing<SqlForm>) {
  const edit = (destination: SqlForm['destination']): void => change({ destination });
  return (
    <Part title="Destination" layout="job-destination" headings={['Project', 'Logstore', 'Access', 'Endpoint']}>
      <div className="job-row">
        <PlaceFields at="destination" place={destination} onChange={edit} />
        {boxesOf('destination', destination, edit)('endpoint', 'Endpoint', OWN_ENDPOINT)}
      </div>
    </Part>
  );
}

function Schedule({ form: { schedule, window }, change, review }: Editing<SqlForm> & { review: Review | undefined }) {
  const box = boxesOf('schedule', schedule, (schedule) => change({ schedule }));
  const windowBox = boxesOf('window', window, (window) => change({ window }));
  const [title, placeholder] = schedule.by === 'every' ? ['Interval', '1m, 2h or 1d'] : ['Cron', '0 2 * * *'];
  return (
    <Part
      title="Schedule"
      layout="job-schedule"
      headings={['Repeat', title, 'Zone', 'Delay', 'Window from', 'Window to']}
      hint={<NextRun review={review} />}
    >
      <div className="job-row">
        <Select
          label="Repeat"
          choices={{ every: 'At an interval', cron: 'By cron' }}
          value={schedule.by}
          onChange={(by) => change({ schedule: { ...schedule, by } })}
        />
        {box(schedule.by, title, { placeholder })}
        {box('zone', 'Zone', { placeholder: 'UTC' })}
        {box('delay', 'Delay', { placeholder: '30s; up to 120s' })}
        {windowBox('from', 'Window from', { placeholder: '@m-1m' })}
        {windowBox('to', 'Window to', { placeholder: '@m' })}
      </div>
    </Part>
  );
}

/** What the settings come to, as they are typed. */
function NextRun({ review }: { review: Review | undefined }) {
  const shown = useContext(Faults);
  if (!review) return 'Reading the schedule';
  const { runs, warnings, faults } = review;
  if (!runs) {
    const [field = '', fault] =
      Object.entries(faults).find(([field]) => /^(schedule|window|range)\./.test(field)) ?? [];
    return `No next run. ${shown[field] ? '' : (fault ?? '')}`;
  }
  const [run] = runs;
  return (
    <>
      {run
        ? `The next run starts at ${formatTime(run.startTime)} UTC, and reads ${formatRange(run.window)}. `
        : 'No run is still to come. '}
      <span data-tone="warning">{warnings.join(' ')}</span>
    </>
  );
}

function Write({ form: { write }, change }: Editing<SqlForm>) {
  const box = boxesOf('write', write, (write) => change({ write }));
  const hashLabels = { 'Shard by labels': box('hashLabels', 'Shard by labels', NAMES) };
  const boxes: Record<string, ReactNode> = {
    log2log: {},
    log2metric: {
      'Metric columns': box('metricKeys', 'Metric columns', NAMES),
      'Label columns': box('labelKeys', 'Label columns', NAMES),
      'Time column': box('timeKey', 'Time column', { placeholder: "The window's start" }),
      ...hashLabels,
    },
    metric2metric: { 'Metric name': box('metricName', 'Metric name', { placeholder: 'As it is' }), ...hashLabels },
  }[write.mode];
  return (
    <Part title="Write" layout="job-write" headings={['Rows become', ...Object.keys(boxes)]}>
      <div className="job-row">
        <Select
          label="Rows become"
          choices={MODES}
          value={write.mode}
          onChange={(mode) => change({ write: { ...write, mode } })}
        />
        {Object.entries(boxes).map(([title, box]) => (
          <Fragment key={title}>{box}</Fragment>
        ))}
      </div>
      {write.mode !== 'log2log' && (
        <div className="job-labels">
          <Rows
            at="write.addLabels"
            noun="Label"
            headings={['Label', 'Value']}
            hint="It has the same value on every sample."
            rows={write.addLabels}
            blank={{ key: '', value: '' }}
            first="key"
            onChange={(addLabels, focus) => change({ write: { ...write, addLabels } }, focus)}
          >
            {(_label, box) => (
              <>
                {box('key', 'Label')}
                {box('value', 'Value', { lines: true })}
              </>
            )}
          </Rows>
        </div>
      )}
    </Part>
  );
}

function Running({ form: { retry, schedule, resourcePool }, change }: Editing<SqlForm>) {
  const box = boxesOf('retry', retry, (retry) => change({ retry }));
  return (
    <Part title="Running" layout="job-running" headings={['Retries', 'Timeout', 'Pool, on Alibaba Cloud']}>
      <div className="job-row">
        {box('times', 'Retries', { placeholder: '20' })}
        {box('timeout', 'Timeout', { placeholder: '600s' })}
        <Select
          label="Pool, on Alibaba Cloud"
          choices={{ default: 'Default', enhanced: 'Enhanced' }}
          value={resourcePool}
          onChange={(resourcePool) => change({ resourcePool })}
        />
        <label className="job-check">
          <input
            type="checkbox"
            checked={schedule.immediately}
            onChange={(event) => change({ schedule: { ...schedule, immediately: event.target.checked } })}
          />
          Also run once as soon as it is published
        </label>
      </div>
    </Part>
  );
}
