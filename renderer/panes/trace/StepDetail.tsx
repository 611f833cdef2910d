import type { CSSProperties } from 'react';
import type { Step, Trace } from '../../../engine/preview/trace.ts';
import { stepBack, stepForwards } from '../../commands/debug.ts';
import { formatCount, plural } from '../../format.ts';
import { stepAfter } from '../../store/debug.ts';
import { useIde } from '../../store/index.ts';
import { IconButton } from '../../ui/Button.tsx';
import { spellKeys } from '../../ui/Keys.tsx';
import { FieldTable } from '../event/EventPane.tsx';
import { fieldDiff } from '../event/field-diff.ts';
import { revealSpan } from '../rules/handle.ts';
import { fieldsAfter } from './effects.ts';
import { titleOf } from './StepTree.tsx';

const MOST_ROWS = 300;
const CODE_LENGTH = 200;

export function StepDetail({ trace, rules }: { trace: Trace; rules: string }) {
  const current = useIde((state) => state.step);
  const step = trace.steps[current];
  if (!step) return null;
  const buttons = [
    { ...stepBack, to: step.previous },
    { ...stepForwards, to: stepAfter(trace, current) },
  ];
  return (
    <section className="trace-detail" aria-label="Current step">
      <header>
        <span className="trace-name clip">{titleOf(step)}</span>
        <button type="button" className="line-link" onClick={() => revealSpan(step, rules)}>
          line {step.line}
        </button>
        <span className="push faint count">
          {formatCount(current + 1)} of {formatCount(trace.steps.length)}
        </span>
        {buttons.map(({ label, icon, keys, run, to }) => (
          <IconButton
            key={label}
            label={label}
            title={`${label} (${spellKeys(keys)})`}
            icon={icon}
            repeatable
            aria-disabled={to === undefined}
            onClick={run}
          />
        ))}
      </header>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <div key={current} className="scroll" tabIndex={0}>
        <Notes step={step} isStopped={trace.isStopped} />
        <Values step={step} rules={rules} />
        {!trace.isStopped && <Fields trace={trace} current={current} />}
      </div>
    </section>
  );
}

function Notes({ step, isStopped }: { step: Step; isStopped: boolean }) {
  const { problems, pieces, omitted, isNotRun, undoneTab } = step;
  return (
    <>
      {problems.slice(-MOST_ROWS).map(({ level, message }, at) => (
        <p key={at} className="event-problem" data-tone={level}>
          <span>{message}</span>
        </p>
      ))}
      {isStopped && <p className="event-problem faint">It is not run again, so its earlier steps are not shown.</p>}
      {isNotRun && <p className="event-problem faint">This piece did not run, because an earlier one failed.</p>}
      {undoneTab !== undefined && (
        <p className="event-problem faint">
          It is not in {undoneTab}: a later step failed, and a failed event delivers nothing.
        </p>
      )}
      {omitted > 0 && (
        <p className="event-problem faint">
          {formatCount(pieces - omitted)} of {plural(pieces, 'piece')} are shown. Select any other in the results to
          trace it.
        </p>
      )}
    </>
  );
}

function Values({ step: { values }, rules }: { step: Step; rules: string }) {
  if (!values.length) return null;
  return (
    <table className="trace-values" aria-label="Values">
      <tbody>
        {values.slice(0, MOST_ROWS).map((each, at) => {
          const code = rules.slice(each.from, Math.min(each.to, each.from + CODE_LENGTH));
          return (
            <tr key={at}>
              <th scope="row" style={{ '--depth': each.depth } as CSSProperties}>
                <button type="button" className="clip" title={code} onClick={() => revealSpan(each, rules)}>
                  {code}
                </button>
              </th>
              <td className="trace-value">{each.value}</td>
            </tr>
          );
        })}
        {values.length > MOST_ROWS && (
          <tr className="faint">
            <td colSpan={2}>And {plural(values.length - MOST_ROWS, 'more value')}</td>
          </tr>
        )}
      </tbody>
    </table>
  );
}

function Fields({ trace, current }: { trace: Trace; current: number }) {
  const lines = fieldDiff(fieldsAfter(trace, trace.steps[current]?.previous), fieldsAfter(trace, current));
  return (
    <>
      <h3>Fields after this step</h3>
      <FieldTable lines={lines} />
    </>
  );
}
