import './sql.css';
import { CalendarOff } from 'lucide-react';
import { useEffect } from 'react';
import type { Run } from '../../../engine/schedule/index.ts';
import type { SqlDefinition } from '../../../engine/workspace/definition.ts';
import { editJob } from '../../commands/workspace.ts';
import { ide, useIde } from '../../store/index.ts';
import { Button } from '../../ui/Button.tsx';
import { Empty, Failure, Loading } from '../../ui/Empty.tsx';
import { formatRange, formatTime } from '../query/time.ts';

const REFRESH_MILLISECONDS = 5000;

function describe({ schedule: { every, cron, zone, delay }, window }: SqlDefinition): string {
  const parts = [every ? `Every ${every}` : `Cron ${cron}`, zone && `in ${zone}`, `after a delay of ${delay ?? '30s'}`];
  return `${parts.filter(Boolean).join(', ')}; reads ${window.from} to ${window.to}`;
}

export function RunsPane() {
  const definition = useIde((state) => state.job?.definition);
  useEffect(() => {
    const timer = setInterval(ide().loadOutlook, REFRESH_MILLISECONDS);
    return () => clearInterval(timer);
  }, []);
  if (definition?.kind !== 'scheduled-sql') return null;
  return (
    <section className="pane" aria-label="Next runs">
      <div className="pane-bar">
        <h2>Next runs</h2>
        <span className="clip faint">{describe(definition)}</span>
        <Button className="push" look="quiet" onClick={editJob.run}>
          Edit the schedule
        </Button>
      </div>
      <Coming />
    </section>
  );
}

function Coming() {
  const outlook = useIde((state) => state.outlook);
  if (!outlook) return <Loading title="Reading the schedule" />;
  const { runs, backFillsFrom } = outlook;
  if (!runs) return <Failure title="The schedule has errors">They are listed under Problems.</Failure>;
  const backFill = backFillsFrom && `When first published, the job back-fills from ${formatTime(backFillsFrom)} UTC.`;
  if (runs.length === 0) {
    return (
      <Empty icon={CalendarOff} title="No run is still to come">
        {backFill}
      </Empty>
    );
  }
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
    <div className="scroll" tabIndex={0}>
      {backFill && <p className="faint sql-note">{backFill}</p>}
      <RunsTable runs={runs} />
    </div>
  );
}

function RunsTable({ runs }: { runs: readonly Run[] }) {
  return (
    <table className="rows code sql-runs" aria-label="Next runs">
      <thead>
        <tr>
          <th>Schedule time (UTC)</th>
          <th>Starts</th>
          <th className="rows-rest">Reads</th>
        </tr>
      </thead>
      <tbody>
        {runs.map(({ scheduleTime, startTime, window }) => (
          <tr key={scheduleTime}>
            <td>{formatTime(scheduleTime)}</td>
            <td>{formatTime(startTime).slice(11)}</td>
            <td>{formatRange(window)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
