import type { Span } from '../../python/errors.ts';
import type { Analysis } from '../analyse.ts';
import type { Code } from '../codes.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { argumentOf, constantText } from './nodes.ts';

/** The findings that the placeholder for an unset parameter, None or the text `${key}`, can cause. */
const VALUE_CODES: readonly Code[] = ['always-fails', 'wrong-type', 'type-mismatch'];

function findUnsetParameters({ script, environment, diagnostics }: Analysis): Span[] {
  const unsetCalls = script.calls.filter((call) => {
    const key = call.definition.name === 'res_local' ? constantText(argumentOf(call, 'param')) : undefined;
    return key !== undefined && !environment.parameters.has(key) && !argumentOf(call, 'default');
  });
  const placeholders = diagnostics.filter(({ code }) => code === 'unknown-parameter');
  return [...unsetCalls.map(({ syntax }) => syntax), ...placeholders.map(({ span }) => span)];
}

/** A script without a job gets its parameters later, so a warning that depends on an unset one becomes a hint. */
export function demoteUnsetParameterWarnings(diagnostics: Diagnostic[], analysis: Analysis): Diagnostic[] {
  const { job } = analysis.environment;
  const unsetSpans = job.name === undefined && job.targets === undefined ? findUnsetParameters(analysis) : [];
  if (unsetSpans.length === 0) return diagnostics;
  const callSpans = new Map(analysis.script.calls.map(({ syntax }) => [syntax.from, syntax]));
  return diagnostics.map((diagnostic) => {
    if (diagnostic.severity !== 'warning' || !VALUE_CODES.includes(diagnostic.code)) return diagnostic;
    // A finding on a function's name is about the whole call.
    const { from } = diagnostic.span;
    const to = Math.max(diagnostic.span.to, callSpans.get(from)?.to ?? 0);
    if (!unsetSpans.some((span) => span.from >= from && span.to <= to)) return diagnostic;
    const message = 'This depends on a parameter that has no value here. Check the job, or pass --parameter KEY=VALUE.';
    return { ...diagnostic, severity: 'hint', code: 'unknown-parameter', message, fixes: [] };
  });
}
