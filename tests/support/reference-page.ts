import { GROK_FAMILIES } from '../../engine/functions/grok/patterns.ts';
import { type FunctionInfo, reference } from '../../engine/language/service/reference.ts';

const anchor = (title: string) => `#${title.toLowerCase().replaceAll(' ', '-')}`;
const cell = (text: string) => text.replaceAll('|', '\\|').replaceAll('\n', ' ');
const table = (header: string[], rows: string[][]) =>
  [header, header.map(() => '---'), ...rows].map((row) => `| ${row.map(cell).join(' | ')} |`).join('\n');

function functionSection({ name, signature, doc, parameters, returns, examples }: FunctionInfo) {
  const rows = parameters.map(({ label, type, doc, choices }) => [
    `\`${label}\``,
    type,
    choices.length ? `${doc} One of ${choices.map((choice) => `\`${choice}\``).join(', ')}.` : doc,
  ]);
  const shown = examples.map(({ source, input, result }) =>
    [...(input ? [`# on ${input}`] : []), source, ...result.split('\n').map((line) => `# → ${line}`)].join('\n'),
  );
  return [
    `### ${name}`,
    `\`${signature}\`${returns ? ` → ${returns}` : ''}`,
    doc,
    ...(rows.length ? [table(['Parameter', 'Type', 'Meaning'], rows)] : []),
    `\`\`\`python\n${shown.join('\n\n')}\n\`\`\``,
  ];
}

/** The text of docs/functions.md. */
export function referencePage() {
  const { families, constants } = reference();
  const index = families.map(({ name, functions }) => [
    `[${name}](${anchor(name)})`,
    functions.map(({ name }) => `[${name}](${anchor(name)})`).join(', '),
  ]);
  const parts = [
    '# Functions',
    'Generated from the declarations by `npm run docs`. Every example runs as a test, with the clock at 2024-05-06 07:08:09.123 UTC. A parameter in square brackets is optional and takes no keyword.',
    table(['Family', 'Functions'], index),
    ...families.flatMap(({ name, functions }) => [`## ${name}`, ...functions.flatMap(functionSection)]),
    '## Constants',
    table(
      ['Name', 'Meaning'],
      constants.map(({ name, doc }) => [`\`${name}\``, doc]),
    ),
    '## Grok patterns',
    'The names that [grok](#grok) expands. See [Compatibility](compatibility.md#regexes-and-grok) for their quirks.',
    ...Object.entries(GROK_FAMILIES).flatMap(([title, patterns]) => [
      `### ${title} patterns`,
      table(
        ['Name', 'Matches'],
        Object.entries(patterns).map(([name, [description]]) => [`\`${name}\``, description.replaceAll('<', '\\<')]),
      ),
    ]),
  ];
  return `${parts.join('\n\n')}\n`;
}
