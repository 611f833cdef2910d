import type { Problem } from '../../runtime/outcome.ts';
import type { Call } from '../check/tree.ts';
import type { Fix } from '../diagnostic.ts';
import { addKeywordArgument, argumentOf, type Linting } from './nodes.ts';

function createFix(source: string, call: Call | undefined, { code }: Problem): Fix | undefined {
  const hasDefaultSeparator = code === 'key-as-value' && call?.definition.name === 'e_kv' && !argumentOf(call, 'sep');
  return hasDefaultSeparator ? addKeywordArgument(source, call, String.raw`sep=r"=(?!\s)"`) : undefined;
}

/** Collects the sample's warnings about suspect values, and reports each once for its call. */
export class SuspectValueCollector {
  readonly #problems = new Map<string, Problem>();

  add(problem: Problem): void {
    this.#problems.set(`${problem.line}:${problem.column} ${problem.code}`, problem);
  }

  report({ source, script, findings }: Linting): void {
    for (const problem of this.#problems.values()) {
      const call = script.calls.find(({ site }) => {
        const { name, line, column } = script.sites[site] ?? {};
        return line === problem.line && column === problem.column && problem.message.startsWith(`${name}: `);
      });
      const span = call?.syntax.callee ?? { from: 0, to: 0 };
      findings.warn('suspect-value', span, `In the sample, ${problem.message}.`, createFix(source, call, problem));
    }
  }
}
