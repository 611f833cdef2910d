import { Check } from 'lucide-react';
import { Fragment } from 'react';
import type { Difference, InputSummary, TestReport } from '../../../engine/preview/rule-tests/types.ts';
import { plural } from '../../format.ts';
import { ide } from '../../store/index.ts';
import { Button } from '../../ui/Button.tsx';
import { Value } from '../../ui/Value.tsx';
import { NameCell } from '../event/NameCell.tsx';

type Side = 'expected' | 'actual' | 'both';

const LOOKS = { expected: ['side-before', '−'], actual: ['side-after', '+'], both: ['', ''] } as const;

/** Without a `name`, it says where the event goes. */
function Line({ side, name, value }: { side: Side; name?: string; value: string | undefined }) {
  if (value === undefined) return null;
  const [look, sign] = LOOKS[side];
  return (
    <tr className={look}>
      <NameCell sign={sign} meaning={side === 'both' ? 'as expected' : side}>
        {name === undefined ? <span className="test-result">Result</span> : <Value value={name} />}
      </NameCell>
      <td>
        <Value value={value} multiline />
      </td>
    </tr>
  );
}

function DifferenceLines({ expected, actual, fields, moreFields }: Difference) {
  return (
    <tbody>
      {expected !== actual && <Line side="expected" value={expected} />}
      <Line side={expected === actual ? 'both' : 'actual'} value={actual} />
      {fields.map((field, at) => (
        <Fragment key={at}>
          <Line side="expected" name={field.name} value={field.expected} />
          <Line side="actual" name={field.name} value={field.actual} />
        </Fragment>
      ))}
      {moreFields > 0 && (
        <tr className="faint">
          <td colSpan={2}>And {plural(moreFields, 'more field')}</td>
        </tr>
      )}
    </tbody>
  );
}

function InputLine({ fields, moreFields }: InputSummary) {
  return (
    <p className="test-input">
      <span className="test-result">Input</span>
      {fields.map(([name, value], index) => (
        <span key={index}>
          <span className="faint">
            <Value value={name} />:
          </span>{' '}
          <Value value={value} />
        </span>
      ))}
      {moreFields > 0 && <span className="faint">and {plural(moreFields, 'more field')}</span>}
    </p>
  );
}

export function Failures({ test, canAccept }: { test: TestReport; canAccept: boolean }) {
  const { failures, moreDifferences } = test;
  return (
    <>
      {failures.map(({ caseIndex, title, line, inputs, moreInputs, differences, isComplete }) => (
        <table key={caseIndex} className="fields test-difference code">
          <caption>
            <span>
              <span className="clip">{title}</span>
              <span className="faint">line {line} of the test</span>
              <span className="badge side-before push">− Expected</span>
              <span className="badge side-after">+ Actual</span>
              {isComplete && (
                <Button
                  icon={Check}
                  disabled={!canAccept}
                  aria-label={`Accept ${title}`}
                  title="Expect this case's results from now on"
                  onClick={() => ide().acceptCases(test, [caseIndex])}
                >
                  Accept
                </Button>
              )}
            </span>
            {inputs.map((input, index) => (
              <InputLine key={index} {...input} />
            ))}
            {moreInputs > 0 && <p className="test-input faint">And {plural(moreInputs, 'more event')}</p>}
            {!isComplete && (
              <p className="test-input" data-tone="warning">
                This case has too many differences to show. Read and accept them with sluice test --accept.
              </p>
            )}
          </caption>
          {differences.map((difference, at) => (
            <DifferenceLines key={at} {...difference} />
          ))}
        </table>
      ))}
      {moreDifferences > 0 && (
        <p className="event-problem faint">
          And {plural(moreDifferences, 'more difference')}, which Accept leaves as they are
        </p>
      )}
    </>
  );
}
