import { Inbox } from 'lucide-react';
import { useEffect, useRef, useState } from 'react';
import type { InputOptions } from '../../../engine/input/index.ts';
import type { Glance } from '../../../engine/preview/glance.ts';
import type { Entries } from '../../../engine/preview/types.ts';
import { coalesce } from '../../coalesce.ts';
import { plural, reasonOf } from '../../format.ts';
import { ide, studio } from '../../store/index.ts';
import { fileSampleOf } from '../../store/selectors.ts';
import { Empty, Failure, Loading } from '../../ui/Empty.tsx';
import { FormDialog } from './FormDialog.tsx';
import { noticeText, placeOfNotice } from './notices.ts';
import { OptionFields } from './OptionFields.tsx';

/** Sets how the sample is read, and shows the events that this gives as it is typed. */
export function ReadingDialog() {
  const [{ job, sample }] = useState(() => ({ job: ide().jobId, sample: fileSampleOf(ide()) }));
  const [options, setOptions] = useState<InputOptions>();
  /** A string says why there is none. */
  const [glance, setGlance] = useState<Glance | string>();
  const wanted = useRef(options);
  const [look] = useState(() =>
    coalesce(async () => {
      if (job === undefined || !sample || !wanted.current) return;
      setGlance(await studio.api.samples.glance.query({ job, sample, options: wanted.current }).catch(reasonOf));
    }),
  );

  useEffect(() => {
    if (job === undefined || !sample) return;
    // Options that cannot be read are replaced from here.
    studio.api.samples.options.query({ job, sample }).then(setOptions, () => setOptions({}));
  }, [job, sample]);
  useEffect(() => {
    wanted.current = options;
    look();
  }, [look, options]);

  if (!sample) return null;
  return (
    <FormDialog
      wide
      title={`How to read ${sample.name}`}
      intro="This is remembered with the sample. The file itself is not changed."
      action="Apply"
      disabled={!options}
      submit={async () => options && ide().setSampleOptions(sample, options)}
    >
      {options && (
        <OptionFields
          options={options}
          detected={typeof glance === 'object' ? glance.format : undefined}
          onChange={setOptions}
        />
      )}
      <div className="input-form-wide glance">
        <FirstEvents glance={glance} />
      </div>
    </FormDialog>
  );
}

function FirstEvents({ glance }: { glance: Glance | string | undefined }) {
  if (glance === undefined) return <Loading title="Reading the sample" />;
  if (typeof glance === 'string') return <Failure title="The sample cannot be read">{glance}</Failure>;
  const { events, isWhole, error, notices } = glance;
  if (!events.length && error) return <Failure title="The sample cannot be read this way">{error}</Failure>;
  if (!events.length) return <Empty icon={Inbox} title="This gives no events" />;
  return (
    <>
      <div className="glance-head" role="status">
        <p>{isWhole ? plural(events.length, 'event') : `The first ${plural(events.length, 'event')}`}</p>
        {error && <p data-tone="error">{error}</p>}
        {notices.map((notice) => (
          <p key={notice.code} data-tone={notice.level}>
            {noticeText(notice)} <span className="faint">{placeOfNotice(notice)}</span>
          </p>
        ))}
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <ol className="scroll code" aria-label="First events" tabIndex={0}>
        {events.map((fields, at) => (
          <li key={at}>
            <Fields fields={fields} />
          </li>
        ))}
      </ol>
    </>
  );
}

function Fields({ fields }: { fields: Entries }) {
  const [first, second] = fields;
  if (first?.[0] === 'content' && !second) return <div>{first[1]}</div>;
  return (
    <div>
      {fields.map(([name, value]) => (
        <span key={name} className="glance-field">
          <span className="faint">{name}:</span> {value}
        </span>
      ))}
    </div>
  );
}
