import type { Call, Node } from '../../language/check/tree.ts';
import type { Visit } from '../../language/tracer.ts';
import { likelyTypoOf } from '../../python/typo.ts';
import type { Problem } from '../../runtime/outcome.ts';
import { decisiveTests, type Test } from './decisive.ts';
import { isExtractor, namesRead, namesReadBy, namesWritten, partnerOf, subjectsOf } from './names.ts';
import { cause, code, fewOf, listed, say, value, words } from './phrase.ts';
import type { Route } from './routes.ts';
import type { Block, Trail } from './trail.ts';
import type { Cause, Phrase } from './types.ts';

/** How many fields one reason follows back, so that it stays short. */
const MOST_FOLLOWED = 8;

/** When fields were read, and where in the rules. */
interface Reading {
  readonly visit: Visit;
  readonly from: number;
}

/** A problem's message without the function's name, with which it begins. */
export const reasonIn = ({ message }: Problem): string => message.slice(message.indexOf(': ') + 2);

/** Says what made a condition or a field what it was. Make one for each reason: it tells a field's story only once. */
export class Causes {
  readonly #told = new Set<string>();
  private readonly trail: Trail;

  constructor(trail: Trail) {
    this.trail = trail;
  }

  /** "Line 4 is false", and the parts that decided it. */
  ofCondition(condition: Node): Cause {
    const { trail } = this;
    const alike = new Map<string, [Test, ...Test[]]>();
    for (const test of decisiveTests(condition, trail)) {
      const key = JSON.stringify([test.isTrue, test.reads, test.computed, test.hint]);
      if (!alike.get(key)?.push(test)) alike.set(key, [test]);
    }
    const because = fewOf([...alike.values()], (tests) => this.#ofTests(tests));
    return cause(say`${trail.line(condition)} is ${String(trail.isTrue(condition))}`, because);
  }

  ofBlock({ flow, condition }: Block): Cause {
    const { says, because } = this.ofCondition(condition);
    if (!this.trail.isTrue(condition) || flow.definition.name !== 'e_switch') return cause(says, because);
    return cause(say`an earlier case of ${code('e_switch', flow.syntax.callee)} took it: ${says}`, because);
  }

  /** The fields as they were when the event came to that visit. `place` is where they were read, if not by its step. */
  ofFields(names: readonly string[], visit: Visit, place = this.trail.spanOf(visit)): Cause[] {
    return fewOf(names, (name) => this.#ofField(name, { visit, from: place.from }));
  }

  #ofTests(tests: readonly [Test, ...Test[]]): Cause {
    const [{ written, isTrue, visit, reads, computed, hint }] = tests;
    const verdict = say`${listed(tests.map(({ written }) => written))} ${tests.length > 1 ? 'are' : 'is'} ${String(isTrue)}`;
    if (!visit) return cause(say`${verdict} for every event`);
    const fields = this.ofFields(reads, visit, written[0]?.span);
    const hints = hint ? [cause(words(hint))] : [];
    const [field, another] = fields;
    if (computed.length) return cause(say`${verdict}: ${listed(computed)}`, [...hints, ...fields]);
    if (field && !another) return cause(say`${verdict}: ${field.says}`, [...hints, ...field.because]);
    return cause(verdict, [...hints, ...fields]);
  }

  #ofField(name: string, reading: Reading): Cause {
    const { visit } = reading;
    const text = visit.before.getNamed(name);
    const state = say`${code(name)} is ${text === undefined ? 'missing' : value(text)}`;
    const change = this.trail.path.findLast(
      ({ index, before, after }) => index < visit.index && before.getNamed(name) !== after.getNamed(name),
    );
    const key = `${change?.index} ${name}`;
    if (this.#told.has(key) || this.#told.size >= MOST_FOLLOWED) return cause(state);
    this.#told.add(key);

    const missed = this.#missedWrites(name, change, reading);
    if (change) {
      const { says, because } = this.#ofChange(name, change);
      return cause(say`${state}, ${says}`, [...because, ...fewOf(missed, (route) => this.#ofMiss(name, route))]);
    }
    if (text !== undefined)
      return cause(
        say`${state}, as it came in`,
        fewOf(missed, (route) => this.#ofMiss(name, route)),
      );
    const [first, ...others] = fewOf(missed.length ? missed : this.#extractors(reading), (route) =>
      this.#ofMiss(name, route),
    );
    const near = likelyTypoOf(name, visit.before.names);
    const hints = near ? [cause(say`the event does have ${code(near)}`)] : [];
    if (!first) return cause(say`${state}: ${this.#ofAbsence(name, reading)}`, hints);
    if (!others.length) return cause(say`${state}, because ${first.says}`, [...first.because, ...hints]);
    return cause(state, [first, ...others, ...hints]);
  }

  #ofChange(name: string, change: Visit): Cause {
    const { trail } = this;
    const line = trail.line(trail.spanOf(change));
    const call = trail.routes.find(({ call }) => call.site === change.site)?.call;
    const isRename = call?.definition.name === 'e_rename';
    if (change.after.getNamed(name) === undefined) {
      const newName = isRename && change.after.names[change.before.names.indexOf(name)];
      return cause(say`because ${line} ${newName ? say`renamed it to ${code(newName)}` : 'removed it'}`);
    }
    // A parser's source is seldom of interest once it has been parsed; what a value was computed from is.
    const source = call && !isRename && partnerOf(call, name, trail);
    const isLookup = call?.definition.name.endsWith('_map');
    const reads = source ? namesRead([source], trail) : call && isLookup ? subjectsOf(call, trail) : [];
    return cause(say`from ${line}`, this.ofFields(reads, change));
  }

  /** Whether a step ran before the reading, or would have if a condition had let it. */
  #comesBefore(route: Route, { visit, from }: Reading): boolean {
    const own = this.trail.visitAt(route.call.site);
    if (own) return own.index < visit.index;
    const flow = this.trail.blockOn(route)?.flow;
    // Only `e_if` goes on to its later pairs; in other flow control, the step would have run in the reading's place.
    return !!flow && (flow.definition.name === 'e_if' ? route.call : flow).syntax.to <= from;
  }

  /** The steps between a field's last change and a reading that name the field, and yet left it as it was. */
  #missedWrites(name: string, change: Visit | undefined, reading: Reading): Route[] {
    const { trail } = this;
    const isPresent = reading.visit.before.getNamed(name) !== undefined;
    return trail.routes.filter((route) => {
      const { call } = route;
      const own = trail.visitAt(call.site);
      if (change && call.syntax.from <= trail.spanOf(change).from) return false;
      if (!this.#comesBefore(route, reading)) return false;
      if (own?.kept.has(name)) return true;
      // A step that ran without trouble may well have written the same value again.
      return namesWritten(call, trail).includes(name) && !(isPresent && own && !this.#troubleOf(name, call, own));
    });
  }

  /** The steps that might have found a field in the data; those that could not do their work, if any. */
  #extractors(reading: Reading): Route[] {
    const { trail } = this;
    const all = trail.routes.filter((route) => isExtractor(route.call, trail) && this.#comesBefore(route, reading));
    const troubled = all.filter(({ call }) => trail.visitAt(call.site)?.warnings.length);
    return troubled.length ? troubled : all;
  }

  #ofMiss(name: string, route: Route): Cause {
    const { trail } = this;
    const { call } = route;
    const line = trail.line(call.syntax);
    const visit = trail.visitAt(call.site);
    if (!visit) {
      const block = trail.blockOn(route);
      const purpose = isExtractor(call, trail) ? 'might have found it' : 'would have set it';
      return cause(say`${line}, which ${purpose}, did not run`, block ? [this.ofBlock(block)] : []);
    }
    const mode = visit.kept.get(name);
    if (mode) return cause(say`${line} did not replace it, as its mode is ${code(mode.name)}`);
    const trouble = this.#troubleOf(name, call, visit);
    const source = call.definition.name === 'e_set' && partnerOf(call, name, trail);
    const reads = source ? namesRead([source], trail) : namesReadBy(call, trail);
    return cause(say`${line} ${trouble ?? 'found no value for it'}`, this.ofFields(reads, visit));
  }

  /** What is known to have kept a step that ran from writing a field. */
  #troubleOf(name: string, call: Call, visit: Visit): Phrase | undefined {
    const { trail } = this;
    const subjects = subjectsOf(call, trail);
    if (subjects.length && subjects.every((subject) => visit.before.getNamed(subject) === undefined)) {
      return words('had nothing to read');
    }
    const [warning] = visit.warnings;
    const partner = partnerOf(call, name, trail);
    if (partner && call.definition.name === 'e_rename') return say`found no ${trail.quote(partner)} to rename`;
    if (partner) {
      const isNone = trail.resultOf(partner)?.value === null;
      return isNone
        ? say`gave it ${value(null)}, which writes nothing${warning ? ` (${reasonIn(warning)})` : ''}`
        : undefined;
    }
    if (!warning) return undefined;
    return words(call.definition.name === 'e_regex' ? 'did not match' : `could not apply (${reasonIn(warning)})`);
  }

  #ofAbsence(name: string, { from }: Reading): Phrase {
    const { trail } = this;
    const later = trail.routes.find(({ call }) => call.syntax.from > from && namesWritten(call, trail).includes(name));
    return later ? say`${trail.line(later.call.syntax)} sets it only later` : words('the event came without it');
  }
}
