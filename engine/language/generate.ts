import { isTruthy } from '../python/values.ts';
import type { Context } from '../runtime/context.ts';
import type { ExpressionDefinition, StepDefinition } from '../runtime/define.ts';
import type { LogEvent } from '../runtime/event.ts';
import { DEFAULT_DESTINATION } from '../runtime/outcome.ts';
import type { Param } from '../runtime/params.ts';
import { t } from '../runtime/types.ts';
import { arrange, stagesOf } from './check/arguments.ts';
import type { Call, Node, Script, Step } from './check/tree.ts';
import { meaningOf } from './operators.ts';

/** Runs `context.event` from a label, 0 being the start, until it is delivered, dropped or split. */
export type Entry = (label: number) => void;

/** Takes the pieces of a split, each of which must then be run from `label`. */
export type Fork = (pieces: readonly LogEvent[], label: number) => void;

/** V8 never optimises a very long function, and is slow to optimise a long one. */
const PART_LINES = 60;

/** The body of one function. */
interface Part {
  readonly lines: string[];
  temporaries: number;
}

/**
 * Writes a script as JavaScript: a `switch` over labels, so that the pieces of a split can resume anywhere. A long one
 * is cut into parts, which return any label that they lack. No text from the script enters the code; every value is
 * passed in as a constant.
 */
class Generator {
  readonly constants = new Map<unknown, string>();
  #part: Part = { lines: ['case 0:'], temporaries: 0 };
  readonly parts = [this.#part];
  /** The part that holds each label. */
  readonly partOf = [0];
  #inUse = 0;
  #labels = 0;
  private readonly context: Context;

  constructor(context: Context) {
    this.context = context;
  }

  get lines(): string[] {
    return this.#part.lines;
  }

  constant(value: unknown): string {
    const name = this.constants.get(value) ?? `k${this.constants.size}`;
    this.constants.set(value, name);
    return name;
  }

  step(step: Step): void {
    this.#inUse = 0;
    this.#endLongPart();
    switch (step.kind) {
      case 'drop':
        this.lines.push('return c.drop();');
        break;
      case 'sequence':
        for (const inner of step.steps) this.step(inner);
        break;
      case 'choice':
        this.#choice(step);
        break;
      case 'flow':
        this.#observe('enter', step.call.site);
        this.step(step.body);
        break;
      case 'action':
        this.#action(step.call);
    }
  }

  #label(label: number): void {
    this.partOf[label] = this.parts.length - 1;
    this.lines.push(`case ${label}:`);
  }

  #endLongPart(): void {
    if (this.lines.length < PART_LINES) return;
    const next = ++this.#labels;
    this.lines.push(`return ${next};`);
    this.#part = { lines: [], temporaries: 0 };
    this.parts.push(this.#part);
    this.#label(next);
  }

  /** An observer may try the step's regex itself; if that meets the time limit, the step is to blame. */
  #observe(hook: 'enter' | 'leave', site: number): void {
    if (this.context.observer[hook]) this.lines.push(`c.observer.${hook}(c.site = ${site}, c.event);`);
  }

  #choice({ cases, otherwise }: Step & { kind: 'choice' }): void {
    const end = ++this.#labels;
    for (const [condition, then] of cases) {
      const next = ++this.#labels;
      this.lines.push(`if (!${this.constant(isTruthy)}(${this.#value(condition)})) { at = ${next}; continue; }`);
      this.step(then);
      this.lines.push(`at = ${end}; continue;`);
      this.#label(next);
    }
    if (otherwise) this.step(otherwise);
    this.#label(end);
  }

  #action(call: Call): void {
    const { flow } = call.definition as StepDefinition;
    this.#observe('enter', call.site);
    const code = this.#call(call);
    if (flow === 'splits') {
      const [pieces, resume] = [this.#temporary(), ++this.#labels];
      this.lines.push(`if ((${pieces} = ${code}) !== undefined) return fork(${pieces}, ${resume});`);
      this.#label(resume);
    } else {
      this.lines.push(`${flow === 'ends' ? 'return ' : ''}${code};`);
    }
    this.#observe('leave', call.site);
  }

  #temporary(): string {
    this.#part.temporaries = Math.max(this.#part.temporaries, ++this.#inUse);
    return `t${this.#inUse}`;
  }

  #value(node: Node): string {
    if (node.constant) return this.constant(node.constant.value);
    if (node.kind !== 'call' && node.kind !== 'compound') throw new Error('A script with errors cannot be compiled.');
    const [code, site] =
      node.kind === 'call' ? [this.#call(node.call), node.call.site] : [this.#compound(node), node.site];
    if (!this.context.observer.value) return code;
    const value = this.#temporary();
    return `(${value} = ${code}, c.observer.value(${site}, ${value}, c.event), ${value})`;
  }

  #compound({ operator, operands, site }: Node & { kind: 'compound' }): string {
    const value = this.#temporary();
    const codes = operands.map((operand) => this.#value(operand));
    if (operator === 'and' || operator === 'or') {
      const tests = codes.map((code) => `${this.constant(isTruthy)}(${value} = ${code})`);
      return `(${tests.join(operator === 'and' ? ' && ' : ' || ')}, ${value})`;
    }
    return `(${value} = [${codes.join(', ')}], c.site = ${site}, ${this.constant(meaningOf(operator))}(${value}))`;
  }

  /** Arguments are evaluated before `c.site` is set, so that a failure is blamed on the innermost call. */
  #call(call: Call): string {
    const definition = call.definition as ExpressionDefinition | StepDefinition;
    const evaluations: string[] = [];
    const record = (params: readonly [string, Param][]): string =>
      `{ ${params.map(([name, param]) => `${name}: ${this.#parameter(call, name, param, evaluations)}`).join(', ')} }`;

    const stages = stagesOf(definition);
    const prepared =
      definition.prepare && !call.prepared
        ? `${this.constant(definition.prepare)}(${record(stages.prepare)}, c.environment)`
        : this.constant(call.prepared?.value);
    const args = record(stages.run);
    return `(${[...evaluations, `c.site = ${call.site}`, `${this.constant(definition.run)}(${args}, c, ${prepared})`].join(', ')})`;
  }

  #parameter(call: Call, name: string, param: Param, evaluations: string[]): string {
    const given = call.args.get(name) ?? [];
    if (given.every(({ converted }) => converted)) {
      return this.constant(
        arrange(
          param,
          given.map(({ converted }) => converted?.value),
          (items) => items,
        ),
      );
    }
    const codes = given.map(({ node, type, converted }) => {
      if (converted || !node) return this.constant(converted?.value);
      const value = this.#temporary();
      if (param.lazy) return `() => (${value} = ${this.#value(node)}, c.site = ${call.site}, ${value})`;
      evaluations.push(`${value} = ${this.#value(node)}`);
      return type === t.any ? value : `${this.constant(type.convert)}(${value})`;
    });
    return arrange(param, codes, (items) => `[${items.join(', ')}]`);
  }
}

export function generate(script: Script, context: Context, fork: Fork): Entry {
  const generator = new Generator(context);
  for (const step of script.steps) generator.step(step);
  generator.lines.push(`return c.deliver(c.event, ${generator.constant(DEFAULT_DESTINATION)});`);

  const body = [
    '"use strict";',
    ...Array.from(generator.constants.values(), (name, at) => `const ${name} = constants[${at}];`),
    ...generator.parts.flatMap(({ lines, temporaries }, part) => [
      `function part${part}(at) {`,
      ...Array.from({ length: temporaries }, (_, at) => `let t${at + 1};`),
      'for (;;) switch (at) {',
      ...lines,
      'default: return at;',
      '} }',
    ]),
    `const partOf = [${generator.partOf.map((part) => `part${part}`)}];`,
    'return function rules(at) { do at = partOf[at](at); while (at !== undefined); };',
  ];
  return new Function('constants', 'c', 'fork', body.join('\n'))(
    [...generator.constants.keys()],
    context,
    fork,
  ) as Entry;
}
