import { messageOf, PatternError, type Span } from '../../python/errors.ts';
import { limits } from '../../python/limits.ts';
import { itemsOf, type Value } from '../../python/values.ts';
import { WATCHDOG_NEEDED, withoutWatchdog } from '../../python/watchdog.ts';
import { Context } from '../../runtime/context.ts';
import { type Environment, MissingResourceError } from '../../runtime/environment.ts';
import type { Findings } from '../diagnostic.ts';
import { replaceInString } from '../parse/respell.ts';
import { spanWithin } from '../parse/syntax.ts';
import type { Known, Node } from './tree.ts';

const VARIES = new Error('This differs from one event to the next.');

function varies(): never {
  throw VARIES;
}

/** Leaves a call that warns of its result for each event, because a warning at compile time would reach nobody. */
class FoldingContext extends Context {
  override warnOfValue(): never {
    return varies();
  }
}

/** Picks the argument at fault, given the parameter that a `PatternError` may name. */
type Blame = (parameter?: string) => Node | undefined;

/** Roughly, in bytes. */
function sizeOf(value: Value): number {
  return typeof value === 'string' || value instanceof Uint8Array ? value.length : 8 * (itemsOf(value)?.length ?? 0);
}

/** Does work on constants once, at compile time, and reports what would go wrong with it. */
export class Folder {
  /** It has no clock and no randomness: work that asks for them is left for each event. */
  readonly context: Context;
  #held = 0;
  private readonly source: string;
  private readonly findings: Findings;

  constructor(environment: Environment, source: string, findings: Findings) {
    this.source = source;
    this.findings = findings;
    this.context = new FoldingContext({ ...environment, now: varies, randomBytes: varies });
  }

  /** As `attempt`, for a value that the program will hold. Together these may not pass a limit of size. */
  value(name: string, where: Span, work: () => Value, blame: Blame): Known<Value> | undefined {
    if (this.#held > limits.constantsSize) return undefined;
    const known = this.attempt(name, where, work, blame);
    // A resource is in memory already.
    if (known && !name.startsWith('res_')) this.#held += sizeOf(known.value);
    if (this.#held > limits.constantsSize) {
      const message = `The script's constants pass the limit of ${limits.constantsSize / 2 ** 20} MiB here.`;
      this.findings.error('too-large', where, message);
    }
    return known;
  }

  attempt<T>(name: string, where: Span, work: () => T, blame: Blame): Known<T> | undefined {
    try {
      return { value: withoutWatchdog(work) };
    } catch (error) {
      if (error === VARIES || error === WATCHDOG_NEEDED) return undefined;
      const message = `${name}: ${messageOf(error)}`;
      if (error instanceof PatternError) this.#reportPattern(error, message, blame(error.fault.parameter), where);
      else if (error instanceof MissingResourceError) this.findings.add('hint', 'missing-resource', where, message);
      // The cloud starts such a script, and the call may sit in a branch that no event takes.
      else this.findings.add('warning', 'always-fails', where, `Every event that reaches this fails. ${message}`);
      return undefined;
    }
  }

  #reportPattern({ fault }: PatternError, message: string, argument: Node | undefined, where: Span): void {
    const literal = argument?.syntax.kind === 'literal' && argument.syntax.offsets ? argument.syntax : undefined;
    if (!literal || !fault.span) {
      this.findings.error('bad-pattern', argument ?? where, message);
      return;
    }
    const span = spanWithin(literal, fault.span);
    const { replacement } = fault;
    const fix = replacement === undefined ? undefined : replaceInString(this.source, literal, span, replacement);
    this.findings.error('bad-pattern', span, message, fix);
  }
}
