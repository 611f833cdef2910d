import { Notices, sliceRecords } from './batch.ts';
import { blockGrouping, isJsonBlock, parseBlock } from './blocks.ts';
import { isTypicalFieldName } from './field-names.ts';
import { LineGrouper } from './group.ts';

const FIELD_NAME = /^(?:__tag__:.+|[\p{L}_@][\p{L}\p{N}_.:@-]*(?: [\p{L}_-]+){0,2})$/u;
const CONSOLE_NAME = /^(?:content$|__)/;
/** What follows the colon in a URL or a Windows path. */
const REST_OF_ADDRESS = /^(?:\/\/|\\)/;
const LEVEL =
  /^(?:trace|debug|info|notice|note|warn|warning|err|error|severe|crit|critical|fatal|panic|caused by|[diwe]|[\w.]+(?:exception|error))$/i;
/** Two words of which the second is not capitalized, or three words. */
const SENTENCE = /^\p{L}\S* +(?:\P{Lu}|\S+ +\S)/u;

/** Whether a `name: value` line is more likely a message after a level or a program name, as in `sshd: accepted key`. */
function isPrefixedMessage([name, value]: readonly [string, string]): boolean {
  return LEVEL.test(name) || (!isTypicalFieldName(name) && !name.includes('_') && SENTENCE.test(value));
}

/**
 * Whether `lines` are `name: value` blocks. Undefined if that depends on later lines, which `isFinal` rules out.
 * `ambiguous` is a single block with no typical field name.
 */
export function detectBlocks(lines: string, isFinal: boolean, isLogFile: boolean): boolean | 'ambiguous' | undefined {
  if (!lines || isJsonBlock(lines)) return false;
  const notices = new Notices();
  const grouper = new LineGrouper(blockGrouping(notices), notices);
  const closedBlocks = sliceRecords(grouper.push({ text: lines, line: 1 }));
  const openBlocks = sliceRecords(grouper.flush());
  const warningCodes = new Set<string>(notices.take().map(({ code }) => code));
  const events = [...closedBlocks, ...openBlocks]
    .filter((block) => !isJsonBlock(block))
    .map((block) => parseBlock(block, (code) => warningCodes.add(code)));
  // A fence around a whole field hides the field's name until the fence has a line inside it.
  if (warningCodes.delete('unclosed-fence') && !isFinal) return undefined;

  const fields = events.flatMap((event) => event.entries());
  const [firstField] = fields;
  if (!firstField || warningCodes.size > 0 || isPrefixedMessage(firstField)) return false;
  if (!fields.every(([name, value]) => FIELD_NAME.test(name) && !REST_OF_ADDRESS.test(value))) return false;
  if (fields.some(([name]) => CONSOLE_NAME.test(name))) return true;
  if (openBlocks.length > 0 && !isFinal) return undefined;

  if (2 * fields.filter(isPrefixedMessage).length >= fields.length) return false;
  if (!events.some(({ names }) => names.length > 1) || (isLogFile && events.length < 2))
    return isFinal ? false : undefined;
  return events.length > 1 || fields.some(([name]) => isTypicalFieldName(name)) || 'ambiguous';
}
