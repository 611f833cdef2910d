// Reads the examples out of the manual's pages.
import { readdirSync, readFileSync } from 'node:fs';

export interface Block {
  page: string;
  language: string;
  text: string;
}

export const PAGES = [
  'README.md',
  ...readdirSync('docs')
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];

const FENCED_BLOCK = /^( *)(`{3,})(\w*).*\n([\s\S]*?)^\1\2 *$/gm;

export function readBlocks(page: string): Block[] {
  return Array.from(readFileSync(page, 'utf8').matchAll(FENCED_BLOCK), ([, indent, , language, text]) => ({
    page,
    language,
    text: text.replace(new RegExp(`^${indent}`, 'gm'), ''),
  }));
}

const readProse = (page: string) => readFileSync(page, 'utf8').replace(FENCED_BLOCK, '');

const findCodeSpans = (text: string) =>
  Array.from(text.matchAll(/(?<!`)`([^`]+)`/g), ([, code]) => code.replaceAll('\\|', '|').replaceAll('\n', ' '));

/** The inline code of a page, in tables and in prose. */
export const readCodeSpans = (page: string) => findCodeSpans(readProse(page));

/** The inline code in the first column of the first table under a heading. */
export function readFirstColumn(page: string, heading: string): string[] {
  const [, table] = new RegExp(`^#+ ${heading}\\n[^]*?^((?:\\|.*\\n)+)`, 'm').exec(readProse(page)) ?? [];
  if (!table) throw new Error(`${page} has no table under the heading "${heading}".`);
  return table.split('\n').flatMap((row) => findCodeSpans(row.split(/(?<!\\)\|/)[1] ?? ''));
}

/** A `console` block has `$ ` before each command, and may show its output. In a `sh` block each line is a command. */
export function splitCommands({ language, text }: Block): { command: string; output: string }[] {
  const joined = text.replaceAll('\\\n', ' ');
  const parts = language === 'console' ? joined.split(/^\$ /m) : joined.split('\n');
  return parts
    .filter((part) => /^\s*[^\s#]/.test(part))
    .map((part) => {
      const [command, ...output] = part.split('\n');
      return { command, output: output.join('\n').trim() };
    });
}
