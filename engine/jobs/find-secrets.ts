// Decides which values of a transformation are secrets.

import { FUNCTIONS } from '../functions/index.ts';
import { Findings } from '../language/diagnostic.ts';
import { parse } from '../language/parse/parse.ts';
import type { CallSyntax, Expression } from '../language/parse/syntax.ts';
import { isSetting, type WireEtlConfiguration } from '../protocol/jobs.ts';

// These match a name in snake case.
const SECRET_NAME =
  /passw(or)?d|passphrase|secret|credential|密码|密钥|口令|(token|pwd)s?(_|$)|(^|_)(pass|pw|salt|sk|auth|authorization|bearer|cookie|dsn|webhook)(_|$)|keys?(_(value|hex|base64|pem))?$/;
const COLUMN_KEY_NAME =
  /(^|_)(primary|sort|partition|hash|group|time|field|lookup|join|shard|routing|index|label)_?keys?$/;

const URL_PASSWORD = /:\/\/[^\s/:@]*:([^\s/]+)@/g;
const PARAMETER_REFERENCE = /\$\{([^{}]+)\}/g;

/** Functions whose later arguments select a part of the first, and are no secret. */
const SELECTORS = new Set(['dct_get', 'json_select', 'lst_get']);

function isSecretName(name: string): boolean {
  const snakeCase = name
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .replace(/[-.\s\d_]+/g, '_')
    .replace(/_$/, '')
    .toLowerCase();
  return SECRET_NAME.test(snakeCase.replace(COLUMN_KEY_NAME, ''));
}

/** The string members of `text` at any depth, with their keys. None if it is not JSON. */
export function listJsonMembers(text: string): [key: string, value: string][] {
  const members: [string, string][] = [];
  try {
    JSON.parse(text, (key, value: unknown) => void (key && typeof value === 'string' && members.push([key, value])));
  } catch {
    // Not JSON.
  }
  return members;
}

function listCalls(expressions: readonly Expression[]): CallSyntax[] {
  return expressions.flatMap((node) => [...(node.kind === 'call' ? [node] : []), ...listCalls(listOperands(node))]);
}

function listOperands(node: Expression): readonly Expression[] {
  if (node.kind === 'call') return [...node.positional, ...node.keywords.map(({ value }) => value)];
  return node.kind === 'compound' ? node.operands : [];
}

function getLiteralText(node: Expression | undefined): string | undefined {
  if (node?.kind !== 'literal') return undefined;
  if (node.value instanceof Uint8Array) return Buffer.from(node.value).toString();
  return typeof node.value === 'string' ? node.value : undefined;
}

/** The arguments that a function's declaration marks as a password or key. */
function listSecretArguments({ callee, positional, keywords }: CallSyntax): Expression[] {
  return Object.entries(FUNCTIONS.get(callee.name)?.params ?? {}).flatMap(([name, { types, aliases }], index) => {
    if (types[0].role !== 'secret') return [];
    const keyword = keywords.find((one) => one.name.name === name || aliases?.includes(one.name.name));
    return keyword?.value ?? positional[index] ?? [];
  });
}

/** The expressions that `e_set` assigns to each field whose name is a literal. */
function mapFieldAssignments(calls: readonly CallSyntax[]): Map<string | undefined, Expression[]> {
  const pairs = calls
    .filter(({ callee }) => callee.name === 'e_set')
    .flatMap(({ positional }) =>
      positional.flatMap((value, index) => (index % 2 ? { field: getLiteralText(positional[index - 1]), value } : [])),
    );
  const byField = Map.groupBy(pairs, ({ field }) => field);
  return new Map(Array.from(byField, ([field, assigned]) => [field, assigned.map(({ value }) => value)]));
}

/**
 * The literals and parameters that reach a password or key argument, directly or through a field that `e_set` assigns.
 * It only parses the script, since checking evaluates constants, which the service's own process must not do.
 */
function traceSecretArguments({ script, parameters = {} }: WireEtlConfiguration) {
  const statements = parse({
    source: script,
    findings: new Findings(),
    parameters: new Map(Object.entries(parameters)),
  });
  const calls = listCalls(statements);
  const assignments = mapFieldAssignments(calls);
  const literals: string[] = [];
  const parameterNames = new Set<string>();
  // The loop also visits what is added to the set while it runs.
  const nodes = new Set(calls.flatMap(listSecretArguments));
  for (const node of nodes) {
    let operands = listOperands(node);
    const functionName = node.kind === 'call' ? node.callee.name : '';
    if (functionName === 'res_local') parameterNames.add(getLiteralText(operands[0]) ?? '');
    if (functionName === 'res_local') operands = operands.slice(1, 2);
    else if (functionName === 'v') operands = operands.flatMap((name) => assignments.get(getLiteralText(name)) ?? []);
    else if (SELECTORS.has(functionName)) operands = operands.slice(0, 1);
    else if (!functionName) {
      literals.push(getLiteralText(node) ?? '');
      for (const [, name = ''] of script.slice(node.from, node.to).matchAll(PARAMETER_REFERENCE))
        parameterNames.add(name);
    }
    for (const operand of operands) nodes.add(operand);
  }
  return { literals, parameterNames };
}

/**
 * The secrets in each parameter that has any, and those that are written in the script. A whole parameter is a secret if
 * job.yml declares it so, its name says so, or the script passes it as a password or key. A job that was created through
 * an SDK has no `openParameters`, and so declares nothing.
 */
export function findSecrets(configuration: WireEtlConfiguration) {
  const { parameters = {}, openParameters } = configuration;
  const { literals, parameterNames } = traceSecretArguments(configuration);
  const byParameter = new Map<string, string[]>();
  for (const [name, value] of Object.entries(parameters)) {
    if (isSetting(name)) continue;
    const isDeclared = openParameters !== undefined && !openParameters.includes(name);
    const secrets =
      isDeclared || isSecretName(name) || parameterNames.has(name)
        ? [value]
        : [
            ...listJsonMembers(value).flatMap(([key, member]) => (isSecretName(key) ? member : [])),
            ...Array.from(value.matchAll(URL_PASSWORD), ([, password = '']) => password),
          ];
    if (secrets.length > 0) byParameter.set(name, secrets);
  }
  return { byParameter, literals };
}
