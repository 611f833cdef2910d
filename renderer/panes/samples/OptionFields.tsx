import './samples.css';
import type { Format, InputOptions } from '../../../engine/input/index.ts';

const FORMATS: Readonly<Record<Format, string>> = {
  lines: 'Lines',
  jsonl: 'JSON Lines',
  json: 'JSON',
  csv: 'CSV',
  tsv: 'TSV',
  kv: 'Blocks of name: value',
};

const ENCODINGS: Readonly<Record<string, string>> = {
  '': 'UTF-8',
  gbk: 'GBK (Simplified Chinese)',
  gb18030: 'GB18030 (Chinese)',
  big5: 'Big5 (Traditional Chinese)',
  shift_jis: 'Shift_JIS (Japanese)',
  'euc-jp': 'EUC-JP (Japanese)',
  'euc-kr': 'EUC-KR (Korean)',
  'utf-16le': 'UTF-16LE',
  'utf-16be': 'UTF-16BE',
  'windows-1252': 'Windows-1252, Latin-1 (Western)',
  'windows-1250': 'Windows-1250 (Central European)',
  'windows-1251': 'Windows-1251 (Cyrillic)',
  'koi8-r': 'KOI8-R (Cyrillic)',
  'windows-1253': 'Windows-1253 (Greek)',
  'windows-1254': 'Windows-1254 (Turkish)',
  'windows-1255': 'Windows-1255 (Hebrew)',
  'windows-1256': 'Windows-1256 (Arabic)',
  'windows-874': 'Windows-874 (Thai)',
};

const HEADER_CHOICES = { '': 'Automatic', true: 'Column names', false: 'An event' };

interface ChoiceProps {
  label: string;
  choices: Readonly<Record<string, string>>;
  value: string;
  onChange(value: string): void;
}

/** A value that is not among the choices, from a file edited by hand, is listed too. */
export function Choice({ label, choices, value, onChange }: ChoiceProps) {
  return (
    <label>
      {label}
      <select className="field" value={value} onChange={(event) => onChange(event.target.value)}>
        {Object.entries({ ...choices, [value]: choices[value] ?? value }).map(([value, title]) => (
          <option key={value} value={value}>
            {title}
          </option>
        ))}
      </select>
    </label>
  );
}

interface OptionFieldsProps {
  options: InputOptions;
  /** The format that the text itself suggests. */
  detected?: string | undefined;
  onChange(options: InputOptions): void;
}

export function OptionFields({ options, detected, onChange }: OptionFieldsProps) {
  const change = (name: keyof InputOptions) => (value: string) => onChange({ ...options, [name]: value || undefined });
  const automatic = detected && !options.format ? `Automatic (${FORMATS[detected as Format]})` : 'Automatic';
  return (
    <>
      <Choice
        label="Format"
        choices={{ '': automatic, ...FORMATS }}
        value={options.format ?? ''}
        onChange={change('format')}
      />
      <Choice label="Encoding" choices={ENCODINGS} value={options.encoding ?? ''} onChange={change('encoding')} />
      <Choice
        label="First row of a table"
        choices={HEADER_CHOICES}
        value={String(options.header ?? '')}
        onChange={(value) => onChange({ ...options, header: value ? value === 'true' : undefined })}
      />
      <label>
        First-line pattern, for events of several lines
        <input
          className="field code"
          placeholder="A regex, such as \d{4}-\d\d-\d\d"
          spellCheck={false}
          autoComplete="off"
          value={options.multiline ?? ''}
          onChange={(event) => change('multiline')(event.target.value)}
        />
      </label>
    </>
  );
}
