import { ArrowRight, CircleX, X } from 'lucide-react';
import type { ChangedEvent, ResultSide, Sides } from '../../../engine/preview/diff/types.ts';
import type { Entries } from '../../../engine/preview/types.ts';
import { nextChange, previousChange, showTextDiff } from '../../commands/changes.ts';
import { formatCount, plural } from '../../format.ts';
import { baseOf, openedCountOf, openedPlaceOf } from '../../store/changes.ts';
import { useIde } from '../../store/index.ts';
import { IconButton } from '../../ui/Button.tsx';
import { FieldTable, SIGNS } from '../event/EventPane.tsx';
import { fieldDiff } from '../event/field-diff.ts';
import { baseName } from './ChangesView.tsx';
import { RouteName } from './RouteName.tsx';
import { TextDiff } from './TextDiff.tsx';

/** Under the Changes view: the opened event, or else the text diff. */
export function ChangeDetail() {
  const event = useIde((state) => (openedCountOf(state) ? state.changedEvent : undefined));
  const base = useIde(baseOf);
  return (
    <section className="pane" aria-label={event ? 'Changed event' : 'Text diff'}>
      <div className="pane-bar">
        {event ? <Pager input={event.input} /> : <h2>Text diff</h2>}
        <span className="badge side-before push">
          {SIGNS.before} {baseName(base)}
        </span>
        <span className="badge side-after">{SIGNS.after} Draft</span>
        {event && <IconButton icon={X} label={showTextDiff.label} onClick={showTextDiff.run} />}
      </div>
      {event ? <Results {...event} /> : <TextDiff />}
    </section>
  );
}

function Pager({ input }: { input: number }) {
  const count = useIde(openedCountOf);
  const place = useIde(openedPlaceOf);
  return (
    <>
      <h2 className="count">Event {formatCount(input + 1)}</h2>
      <IconButton repeatable icon={previousChange.icon} label={previousChange.label} onClick={previousChange.run} />
      <span className="clip faint count">
        {formatCount(place + 1)} of {formatCount(count)}
      </span>
      <IconButton repeatable icon={nextChange.icon} label={nextChange.label} onClick={nextChange.run} />
    </>
  );
}

function Results({ results, moreResults }: ChangedEvent) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <div className="scroll" tabIndex={0}>
      {results.map((result, at) => (
        <Result key={at} {...result} />
      ))}
      {moreResults > 0 && <p className="event-problem faint">And {plural(moreResults, 'more result')}</p>}
    </div>
  );
}

/** The fields of a dropped or failed event go nowhere, so nothing is compared with them. */
function comparedFields(side: ResultSide | undefined, other: ResultSide | undefined): Entries {
  return (side && side.route.kind !== 'target' && other?.route.kind === 'target' ? other : side)?.fields ?? [];
}

function Result({ before, after }: Sides<ResultSide | undefined>) {
  const failures = [
    ['before', before?.failure],
    ['after', after?.failure],
  ] as const;
  return (
    <>
      <p className="change-route">
        <Whereabouts side={before} />
        <ArrowRight className="faint" />
        <Whereabouts side={after} />
      </p>
      {failures.map(
        ([side, failure]) =>
          failure && (
            <p key={side} className="event-problem" data-tone={side === 'after' ? 'error' : undefined}>
              <b>{SIGNS[side]}</b>
              <CircleX />
              <span>{failure}</span>
            </p>
          ),
      )}
      <FieldTable lines={fieldDiff(comparedFields(before, after), comparedFields(after, before))} />
    </>
  );
}

function Whereabouts({ side }: { side: ResultSide | undefined }) {
  if (!side) return <span className="faint">no such output</span>;
  return (
    <>
      <RouteName route={side.route} />
      <span className="clip faint" title={side.destination.map((part) => part.join(': ')).join('\n')}>
        {side.destination.map(([, value]) => value).join(' / ')}
      </span>
    </>
  );
}
