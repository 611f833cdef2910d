import { CONSTANTS, STEP_ALIASES } from '../../functions/constants.ts';
import type { Span } from '../../python/errors.ts';
import type { Value } from '../../python/values.ts';
import type { Site } from '../../runtime/context.ts';
import type { Definition, ExpressionDefinition, StepDefinition } from '../../runtime/define.ts';
import type { Environment } from '../../runtime/environment.ts';
import type { Param } from '../../runtime/params.ts';
import type { Findings } from '../diagnostic.ts';
import type { LineIndex } from '../lines.ts';
import { meaningOf } from '../operators.ts';
import type { CallSyntax, Compound, Expression, Name } from '../parse/syntax.ts';
import { arrange, stagesOf } from './arguments.ts';
import { type Binding, bind } from './bind.ts';
import { Folder } from './fold.ts';
import { type FunctionTable, reportUnknownFunction, reportUnknownName } from './names.ts';
import type { Argument, Call, Known, Node } from './tree.ts';

const placed = (syntax: Expression): Span & { syntax: Expression } => ({ syntax, from: syntax.from, to: syntax.to });
const invalid = (syntax: Expression): Node => ({ kind: 'invalid', ...placed(syntax) });

/** Resolves names, binds arguments and does the work that needs no event. */
export class Checker {
  readonly calls: Call[] = [];
  readonly sites: Site[] = [];
  readonly #folder: Folder;
  readonly functions: FunctionTable;
  private readonly environment: Environment;
  private readonly lines: LineIndex;
  readonly findings: Findings;

  constructor(functions: FunctionTable, environment: Environment, lines: LineIndex, findings: Findings) {
    this.functions = functions;
    this.environment = environment;
    this.lines = lines;
    this.findings = findings;
    this.#folder = new Folder(environment, lines.source, findings);
  }

  addSite(name: string, { from, to }: Span): number {
    return this.sites.push({ name, from, to, ...this.lines.positionOf(from) }) - 1;
  }

  /** Undefined if the call is faulty; its arguments are then searched for faults of their own. */
  resolve(syntax: CallSyntax): { definition: Definition; binding: Binding } | undefined {
    const definition = this.functions.get(syntax.callee.name);
    if (!definition) reportUnknownFunction(syntax.callee, this.functions, this.findings);
    const binding = definition && bind(syntax, definition, this.findings);
    if (definition && binding) return { definition, binding };
    for (const argument of [...syntax.positional, ...syntax.keywords.map(({ value }) => value)]) {
      if (argument.kind === 'call') this.resolve(argument);
    }
    return undefined;
  }

  expression(syntax: Expression): Node {
    switch (syntax.kind) {
      case 'literal':
        return { kind: 'literal', ...placed(syntax), constant: { value: syntax.value } };
      case 'name':
        return this.#name(syntax);
      case 'compound':
        return this.#compound(syntax);
      case 'call':
        return this.#valueCall(syntax);
      case 'invalid':
        return invalid(syntax);
    }
  }

  call(syntax: CallSyntax, definition: ExpressionDefinition | StepDefinition, binding: Binding): Call {
    const site = this.addSite(definition.name, syntax);
    const args = new Map<string, readonly Argument[]>();
    for (const [name, param] of Object.entries(definition.params)) {
      args.set(name, this.#arguments(definition.name, param, binding.get(name) ?? []));
    }

    const { prepare, prepareFrom } = definition;
    const setting = prepare && constantArguments(stagesOf(definition).prepare, args);
    const blame = (name = prepareFrom?.length === 1 ? prepareFrom[0] : undefined): Node | undefined =>
      args.get(name ?? '')?.[0]?.node;
    const prepared =
      setting &&
      this.#folder.attempt(
        definition.name,
        syntax.callee,
        () => prepare(setting, this.#folder.context.environment),
        blame,
      );
    const call = { definition, syntax, site, args, prepared };
    this.calls.push(call);
    return call;
  }

  #arguments(callee: string, param: Param, given: readonly Expression[]): Argument[] {
    if (!given.length && param.default !== undefined) {
      return [{ node: undefined, type: param.types[0], converted: { value: param.types[0].convert(param.default) } }];
    }
    return given.map((syntax, at) => {
      const type = param.types[at % param.types.length] ?? param.types[0];
      const node = this.expression(syntax);
      const { constant } = node;
      const convert = (value: Value): unknown => (param.lazy ? () => value : type.convert(value));
      return {
        node,
        type,
        converted:
          constant &&
          this.#folder.attempt(
            callee,
            node,
            () => convert(constant.value),
            () => node,
          ),
      };
    });
  }

  #name(syntax: Name): Node {
    const constant = CONSTANTS.get(syntax.name);
    if (constant) return { kind: 'literal', ...placed(syntax), constant: { value: constant.value(this.environment) } };
    if (STEP_ALIASES.has(syntax.name)) return this.#misplacedStep(syntax, syntax);
    reportUnknownName(syntax, this.functions, this.findings);
    return invalid(syntax);
  }

  #compound(syntax: Compound): Node {
    const { operator } = syntax;
    const site = this.addSite(operator, syntax);
    const operands = syntax.operands.map((operand) => this.expression(operand));
    const values =
      operands.every(({ constant }) => constant) && operands.map(({ constant }) => constant?.value ?? null);
    const constant = values
      ? this.#folder.attempt(
          operator,
          syntax,
          () => meaningOf(operator)(values),
          () => undefined,
        )
      : undefined;
    return { kind: 'compound', ...placed(syntax), operator, operands, site, constant };
  }

  #valueCall(syntax: CallSyntax): Node {
    const resolved = this.resolve(syntax);
    if (!resolved) return invalid(syntax);
    const { definition, binding } = resolved;
    if (definition.kind !== 'expression') return this.#misplacedStep(syntax, syntax.callee);
    const call = this.call(syntax, definition, binding);
    return { kind: 'call', ...placed(syntax), call, constant: this.#fold(call, definition) };
  }

  #fold({ args, prepared, syntax }: Call, definition: ExpressionDefinition): Known<Value> | undefined {
    if (definition.readsEvent || (definition.prepare && !prepared)) return undefined;
    const values = constantArguments(stagesOf(definition).run, args);
    const blame = (name = ''): Node | undefined => args.get(name)?.[0]?.node;
    return (
      values &&
      this.#folder.value(
        definition.name,
        syntax.callee,
        () => definition.run(values, this.#folder.context, prepared?.value),
        blame,
      )
    );
  }

  #misplacedStep(syntax: Expression, name: Name): Node {
    this.findings.error(
      'not-a-value',
      name,
      `${name.name} is a step and gives no value. Put it on a line of its own, or in e_if or e_compose.`,
    );
    return invalid(syntax);
  }
}

/** What a body receives for these parameters, if all their arguments are constants. */
function constantArguments(params: readonly [string, Param][], args: Call['args']): object | undefined {
  const values: Record<string, unknown> = {};
  for (const [name, param] of params) {
    const given = args.get(name) ?? [];
    if (!given.every(({ converted }) => converted)) return undefined;
    values[name] = arrange(
      param,
      given.map(({ converted }) => converted?.value),
      (items) => items,
    );
  }
  return values;
}
