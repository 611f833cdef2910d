import type { Script } from '../../language/check/tree.ts';
import { argumentOf, constantText } from '../../language/lint/nodes.ts';
import { outputsOf } from '../../language/lint/targets.ts';
import type { WireSink } from '../../protocol/jobs.ts';
import type { Destination } from '../../runtime/outcome.ts';
import type { LogstoreRef } from '../../store/types.ts';
import type { Outlet } from '../delivery.ts';

export type Target = Pick<WireSink, 'name' | 'project' | 'logstore' | 'endpoint'>;

/** Where an output goes. */
export interface Address extends LogstoreRef, Pick<Outlet, 'computed'> {
  /** The target whose endpoint and authorization are used. With none, this service and the source's authorization. */
  target: number | undefined;
}

/** Resolves the destinations of a script's outputs, and marks those that neither a target nor a constant names. */
export class AddressResolver {
  /** The line of the script's only `e_output` or `e_coutput` with a computed project or logstore; else undefined. */
  readonly computedLine: number | undefined;
  readonly targets: readonly Target[];
  /** `<target>/<project>` and `<target>/<project>/<logstore>`, for each that is the same for every event. */
  readonly #constantKeys = new Set<string>();

  constructor(script: Script, targets: readonly Target[]) {
    this.targets = targets;
    for (const { name } of targets) this.#addConstant({ name }, false);
    const computedLines = new Set<number | undefined>();
    for (const call of outputsOf(script)) {
      const isComputed = (parameter: string) => {
        const node = argumentOf(call, parameter);
        return node !== undefined && !node.constant;
      };
      const getConstant = (parameter: string) => constantText(argumentOf(call, parameter)) || undefined;
      if (isComputed('project') || isComputed('logstore')) computedLines.add(script.sites[call.site]?.line);
      if (isComputed('project')) continue;
      const names = isComputed('name') ? [undefined, ...targets.map(({ name }) => name)] : [getConstant('name')];
      const destination = { project: getConstant('project'), logstore: getConstant('logstore') };
      for (const name of names) this.#addConstant({ ...destination, name }, isComputed('logstore'));
    }
    this.computedLine = computedLines.size === 1 ? [...computedLines][0] : undefined;
  }

  resolve({ name, project, logstore }: Destination): Address {
    const targetIndex = name === undefined ? 0 : this.targets.findIndex((target) => target.name === name);
    const defaults = this.targets[targetIndex];
    const address: Address = {
      target: name === undefined && project !== undefined ? undefined : targetIndex,
      project: project ?? defaults?.project ?? '',
      logstore: logstore ?? defaults?.logstore ?? '',
    };
    const projectKey = `${address.target}/${address.project}`;
    if (!this.#constantKeys.has(projectKey)) address.computed = 'project';
    else if (!this.#constantKeys.has(`${projectKey}/${address.logstore}`)) address.computed = 'logstore';
    return address;
  }

  #addConstant(destination: Destination, isLogstoreComputed: boolean): void {
    const { target, project, logstore } = this.resolve(destination);
    this.#constantKeys.add(`${target}/${project}`);
    if (!isLogstoreComputed) this.#constantKeys.add(`${target}/${project}/${logstore}`);
  }
}
