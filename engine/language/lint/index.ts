import { FUNCTIONS } from '../../functions/index.ts';
import type { Environment } from '../../runtime/environment.ts';
import { type Analysis, analyse } from '../analyse.ts';
import { type Diagnostic, Findings } from '../diagnostic.ts';
import { LineIndex } from '../lines.ts';
import { checkCondition, checkFieldNames, checkKeys, checkSecrets, checkStandIns } from './arguments.ts';
import { checkFormats } from './formats.ts';
import { conditionsOf, nodesOf } from './nodes.ts';
import { checkPatterns } from './patterns.ts';
import { checkIdleKeep, checkReach } from './reach.ts';
import { checkTargets } from './targets.ts';
import { checkArgumentKinds, checkOperands } from './types.ts';
import { demoteUnsetParameterWarnings } from './unset-parameters.ts';

/** An editor lints on each keystroke, and must not wait longer than this for any script. */
export const EDITOR_MILLISECONDS = 3000;

/** The compiler's findings, and all others that need no sample. */
export function lintAnalysis(analysis: Analysis): Diagnostic[] {
  const { source, script, diagnostics } = analysis;
  const findings = new Findings();
  const linting = { ...analysis, findings };
  for (const diagnostic of diagnostics) findings.push(diagnostic);

  for (const node of nodesOf(script)) {
    checkOperands(node, linting);
    checkKeys(node, linting);
  }
  for (const condition of conditionsOf(script)) checkCondition(condition, linting);
  for (const call of script.calls) {
    for (const check of [checkArgumentKinds, checkFieldNames, checkSecrets, checkStandIns, checkPatterns, checkFormats])
      check(call, linting);
  }
  checkIdleKeep(linting);
  checkTargets(linting, checkReach(linting));
  return demoteUnsetParameterWarnings(findings.located(new LineIndex(source)), analysis);
}

/** Takes any text. Targets are checked only if `environment.job` lists them. */
export async function lint(source: string, environment: Partial<Environment> = {}): Promise<Diagnostic[]> {
  return lintAnalysis(await analyse(source, environment, FUNCTIONS, EDITOR_MILLISECONDS));
}
