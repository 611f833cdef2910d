import './tests.css';
import { FlaskConical, LoaderCircle } from 'lucide-react';
import { useEffect, useRef } from 'react';
import type { Coverage, TestReport } from '../../../engine/preview/rule-tests/types.ts';
import { acceptTest, deleteTest, getAcceptableCases, makeTest, runTests, togglePin } from '../../commands/tests.ts';
import { formatCount, plural } from '../../format.ts';
import { ide, useIde } from '../../store/index.ts';
import { hasQuery } from '../../store/selectors.ts';
import { reportsOf, shownTestOf, type TestRun, testsAreStale } from '../../store/tests.ts';
import { Button, IconButton } from '../../ui/Button.tsx';
import { Empty, Loading } from '../../ui/Empty.tsx';
import { Keys, spellKeys } from '../../ui/Keys.tsx';
import { revealLine } from '../rules/handle.ts';
import { Failures } from './Failures.tsx';
import { StatusIcon } from './StatusIcon.tsx';

const MOST_MISSED = 30;

const countBad = (tests: readonly TestReport[]): number => tests.filter(({ status }) => status !== 'passed').length;

export function FailingCount() {
  const count = countBad(useIde(reportsOf));
  if (!count) return null;
  return (
    <span className="badge count" data-tone="error">
      {formatCount(count)}
    </span>
  );
}

export function TestsPane() {
  const run = useIde((state) => state.testRun);
  const names = useIde((state) => state.testNames);
  const reports = new Map(useIde(reportsOf).map((test) => [test.name, test]));
  const shown = useIde(shownTestOf);
  const isSql = useIde(hasQuery);
  if (!run) return <Loading title="Running the tests" />;
  if (names.length === 0 && run.status === 'done') {
    if (isSql) {
      return (
        <Empty icon={FlaskConical} title="No tests yet">
          A test is a YAML file in the job's tests folder, with events and the rows that they must give.
        </Empty>
      );
    }
    return (
      <Empty icon={FlaskConical} title="No tests yet" action={<MakeButton />}>
        Select an event, or pin several with {spellKeys(togglePin.keys)}. A test keeps what the rules do with them, and
        runs at each save.
      </Empty>
    );
  }
  return (
    <section className="pane" aria-label="Test results">
      <TestsBar run={run} />
      <div className="scroll">
        {run.status !== 'done' && (
          <p className="event-problem" data-tone="error">
            {run.status === 'failed'
              ? run.message
              : `The ${isSql ? 'job has' : 'rules have'} errors. Mend them and save.`}
          </p>
        )}
        {run.status === 'done' && <MissedLines coverage={run.coverage} />}
        <ul>
          {names.map((name) => (
            <TestRow key={name} name={name} test={reports.get(name)} isShown={name === shown} />
          ))}
        </ul>
      </div>
    </section>
  );
}

function MakeButton() {
  const canMake = useIde(makeTest.when);
  if (useIde(hasQuery)) return null;
  return (
    <Button disabled={!canMake} title={makeTest.label} onClick={makeTest.run}>
      Make a test <Keys keys={makeTest.keys} />
    </Button>
  );
}

function TestsBar({ run }: { run: TestRun }) {
  const testing = useIde((state) => state.testing);
  const isStale = useIde(testsAreStale);
  const { tests, coverage } = run.status === 'done' ? run : { tests: [], coverage: [] };
  const bad = countBad(tests);
  return (
    <div className="pane-bar">
      <h2 className="count" aria-live="polite">
        {run.status === 'done'
          ? `${formatCount(tests.length - bad)} of ${formatCount(tests.length)} passed`
          : 'Not run'}
      </h2>
      {coverage.length > 0 && (
        <span className="clip faint count">
          {formatCount(coverage.filter(({ hits }) => hits).length)} of {plural(coverage.length, 'line')} covered
        </span>
      )}
      {isStale && (
        <span className="badge" data-tone="warning" title="The rules have been edited. Save, or run the tests.">
          Outdated
        </span>
      )}
      <IconButton
        className="push"
        icon={testing ? LoaderCircle : runTests.icon}
        label={runTests.label}
        onClick={runTests.run}
      />
      <MakeButton />
    </div>
  );
}

function MissedLines({ coverage }: { coverage: Coverage }) {
  const missed = coverage.filter(({ hits }) => !hits);
  if (missed.length === 0) return null;
  return (
    <p className="test-missed">
      <span data-tone="warning">Steps that no test reaches:</span>
      {missed.slice(0, MOST_MISSED).map(({ line }) => (
        <button key={line} type="button" className="line-link" onClick={() => revealLine(line)}>
          line {line}
        </button>
      ))}
      {missed.length > MOST_MISSED && (
        <span className="faint">and {formatCount(missed.length - MOST_MISSED)} more</span>
      )}
    </p>
  );
}

function TestRow({ name, test, isShown }: { name: string; test: TestReport | undefined; isShown: boolean }) {
  const canAccept = useIde(acceptTest.when);
  const acceptableCount = test ? getAcceptableCases(test).length : 0;
  const ref = useRef<HTMLLIElement>(null);
  useEffect(() => {
    if (isShown) ref.current?.scrollIntoView({ block: 'nearest' });
  }, [isShown]);
  return (
    <li ref={ref}>
      <div className="test-row">
        <button type="button" aria-current={isShown} onClick={() => ide().showTest(name)}>
          <StatusIcon test={test} />
          <span className="clip">{name}</span>
          {test && test.cases > 0 && <span className="faint count">{plural(test.cases, 'case')}</span>}
        </button>
        {isShown && acceptableCount > 1 && (
          <Button
            icon={acceptTest.icon}
            disabled={!canAccept}
            title="Expect these results from now on"
            onClick={acceptTest.run}
          >
            Accept the {formatCount(acceptableCount)} shown
          </Button>
        )}
        {isShown && <IconButton icon={deleteTest.icon} label={`Delete ${name}`} onClick={deleteTest.run} />}
      </div>
      {isShown && test?.fault && (
        <p className="event-problem test-fault" data-tone="error">
          {test.fault}
        </p>
      )}
      {isShown && test && <Failures test={test} canAccept={canAccept} />}
    </li>
  );
}
