import path from 'node:path';
import type { Command } from 'commander';
import { FUNCTIONS } from '../../engine/functions/index.ts';
import type { InputOptions } from '../../engine/input/index.ts';
import { type Analysis, analyse } from '../../engine/language/analyse.ts';
import { type Diagnostic, hasErrors } from '../../engine/language/diagnostic.ts';
import { formatDiagnostics } from '../../engine/language/excerpt.ts';
import { Program } from '../../engine/language/program.ts';
import { NoticeTally } from '../../engine/runner/notices.ts';
import { type ProblemGroup, ProblemTally } from '../../engine/runner/problems.ts';
import type { SqlJob } from '../../engine/workspace/job.ts';
import { EXIT } from './exit.ts';
import { addInputOptions, batchesOf, checkReadable, expandInputs, nameOfInput, STANDARD_INPUT } from './input.ts';
import { addRulesArgument, loadRules, loadSqlJob, type RulesOptions } from './rules.ts';
import { noticeLine } from './run-report.ts';

interface CheckOptions extends RulesOptions, InputOptions {
  readonly sample?: string;
  readonly json?: boolean;
}

const CHECK_MILLISECONDS = 10_000;

const EXAMPLES = `
Examples:
  sluice check rules.sls
  sluice check rules.sls --sample access.log
  sluice check samples/nginx-access --json`;

export function addCheckCommand(program: Command): void {
  const command = addRulesArgument(program.command('check'))
    .description('find mistakes in rules')
    .option('--sample <file>', 'also run these logs, to find missing fields, untaken branches and ignored writes')
    .option('--json', 'print an array of {severity, code, message, line, column}');
  addInputOptions(command).addHelpText('after', EXAMPLES).action(check);
}

function failureFinding({ line, column, message, count }: ProblemGroup, { script }: Analysis): Diagnostic {
  const { from = 0, to = 0 } = script.sites.findLast((site) => site.line === line && site.column === column) ?? {};
  return {
    severity: 'warning',
    code: 'sample-fails',
    message: `${count === 1 ? '1 event of the sample fails' : `${count} events of the sample fail`} here. ${message}`,
    span: { from, to },
    fixes: [],
    line,
    column,
  };
}

async function checkSample(analysis: Analysis, sample: string, options: InputOptions): Promise<Diagnostic[]> {
  if (hasErrors(analysis.diagnostics)) {
    console.error('The sample was not run, as the rules have errors.');
    return [];
  }
  const { parseBatch } = await import('../../engine/input/index.ts');
  const { SampleLint } = await import('../../engine/language/lint/sample.ts');
  const observer = new SampleLint(analysis);
  const program = new Program(analysis, observer);
  const [failures, said] = [new ProblemTally(), new NoticeTally()];
  let count = 0;
  for (const input of expandInputs([sample])) {
    for await (const batch of batchesOf(input, options)) {
      const { events, notices } = parseBatch(batch);
      for (const notice of said.add(notices)) console.error(noticeLine(nameOfInput(input), notice));
      for (const { failure } of program.runBatch(events)) if (failure) failures.add(failure, 1);
      count += events.length;
    }
  }
  if (!count) console.error(`${nameOfInput(sample)} holds no events.`);
  return [...observer.findings(), ...failures.groups.map((group) => failureFinding(group, analysis))];
}

/** A finding about the job marks nothing in the script, so it is shown under the job's own file. */
function textOf(diagnostics: readonly Diagnostic[], source: string, file: string): string {
  const isAboutJob = ({ code, span }: Diagnostic): boolean =>
    span.to === 0 && /^(unused-target|writes-to-source)$/.test(code);
  const jobFile = path.join(path.dirname(file), 'job.yml');
  const aboutJob = diagnostics
    .filter(isAboutJob)
    .map(({ severity, message, code }) => `${jobFile}: ${severity}: ${message} [${code}]\n`);
  return (
    aboutJob.join('') +
    formatDiagnostics(
      diagnostics.filter((found) => !isAboutJob(found)),
      source,
      file,
    )
  );
}

interface Checked {
  readonly file: string;
  readonly diagnostics: readonly Diagnostic[];
  readonly text: string;
}

async function checkRules(rules: string, options: CheckOptions): Promise<Checked> {
  const { sample } = options;
  const { file, source, setting } = await loadRules(rules, options);
  const { lintAnalysis } = await import('../../engine/language/lint/index.ts');
  const analysis = await analyse(source, setting, FUNCTIONS, CHECK_MILLISECONDS);
  const fromSample = sample === undefined ? [] : await checkSample(analysis, sample, options);
  const diagnostics = [...lintAnalysis(analysis), ...fromSample].sort((a, b) => a.span.from - b.span.from);
  return { file, diagnostics, text: textOf(diagnostics, source, file) };
}

async function checkSqlJob(job: SqlJob, options: CheckOptions): Promise<Checked> {
  const { findingsOf, findingsText, sampleFindings } = await import('./sql-job.ts');
  const diagnostics = findingsOf(job);
  if (options.sample !== undefined) {
    if (hasErrors(diagnostics)) console.error('The sample was not run, as the job has errors.');
    else diagnostics.push(...(await sampleFindings(job, options.sample, options)));
  }
  return { file: job.folder, diagnostics, text: findingsText(job, diagnostics) };
}

async function check(rules: string, options: CheckOptions): Promise<void> {
  const { sample } = options;
  if (sample !== undefined && sample !== STANDARD_INPUT) expandInputs([sample]).forEach(checkReadable);
  const sqlJob = await loadSqlJob(rules);
  const { file, diagnostics, text } = await (sqlJob ? checkSqlJob(sqlJob, options) : checkRules(rules, options));

  if (options.json) console.log(JSON.stringify(diagnostics));
  else process.stdout.write(text || `${file}: no problems found.\n`);
  process.exitCode = hasErrors(diagnostics) ? EXIT.faults : EXIT.done;
}
