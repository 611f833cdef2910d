import { differingFields } from './pairs.ts';
import type { Point } from './points.ts';
import type { RuleLine, Sides } from './types.ts';
import type { Trace, Visit } from './version.ts';

// A path is its last visit. Each function follows a difference between two paths back to the edit that made it.
type Path = Visit | undefined;

/** Two conditions can each explain the other, so the search has an end. */
const MOST_STEPS = 64;

function findIn(path: Path, test: (visit: Visit) => boolean): Visit | undefined {
  let visit = path;
  while (visit && !test(visit)) visit = visit.previous;
  return visit;
}

/** The visit that kept a path from a point of its own script. */
function whyNot(point: Point, path: Path): Visit | undefined {
  if (path?.ends && path.point.rank < point.rank) return path;
  const guards = new Set<Point>();
  for (let { guard } = point; guard; guard = guard.guard) guards.add(guard);
  return findIn(path, (visit) => guards.has(visit.point));
}

function blame(visit: Visit, own: Path, other: Path, steps: number, field?: string): Point {
  const { point, given } = visit;
  const { twin } = point;
  if (!twin || steps > MOST_STEPS) return point;
  const twinVisit = findIn(other, (visit) => visit.point === twin);
  if (!twinVisit) {
    const turn = whyNot(twin, other);
    return turn ? blame(turn, other, own, steps + 1) : point;
  }
  // The same code did something else, so it was given something else.
  const differing = differingFields(given, twinVisit.given);
  const input =
    differing.find((name) => name !== field && point.words.has(name)) ??
    differing.find((name) => name === field) ??
    differing[0];
  return (input !== undefined && blameField(input, own, other, steps + 1, point.rank)) || point;
}

/** Begins at the last write of the field, in either path, before the point of this rank. */
function blameField(name: string, a: Path, b: Path, steps: number, rank: number): Point | undefined {
  const writes = ({ point, given, left }: Visit): boolean =>
    point.rank < rank && given.getNamed(name) !== left.getNamed(name);
  const [inA, inB] = [findIn(a, writes), findIn(b, writes)];
  if (inA && inA.point.rank > (inB?.point.rank ?? -1)) return blame(inA, a, b, steps, name);
  return inB && blame(inB, b, a, steps, name);
}

function lineOf(point: Point | undefined, field?: string): RuleLine | undefined {
  const lines = (point?.successor ?? point)?.lines;
  return (field && lines?.find(({ code }) => code.includes(`"${field}"`) || code.includes(`'${field}'`))) || lines?.[0];
}

/** The paths part at the earlier of their ends. One that ran through the whole script has none. */
function blameEnd(a: Path, b: Path): Point | undefined {
  const getEndRank = (path: Path): number => (path?.ends ? path.point.rank : Infinity);
  const [first, other] = getEndRank(a) < getEndRank(b) ? [a, b] : [b, a];
  return first && blame(first, first, other, 0);
}

/** `other` is the path of the same piece in the other version. */
function blameExtra(path: Path, other: Path): Point | undefined {
  const isFork = ({ point, ends }: Visit): boolean => point.kind === 'split' || ends === 'copy';
  const isOwn = ({ point }: Visit): boolean => !findIn(other, (visit) => visit.point === point.twin);
  const fork = findIn(path, (visit) => isFork(visit) && isOwn(visit)) ?? findIn(path, isFork) ?? path;
  return fork && blame(fork, path, other, 0);
}

const findEdited = (path: Path): Point | undefined => findIn(path, ({ point }) => !point.twin)?.point;

/** Finds the edited step behind each difference in one input event's results. It never names an unedited one. */
export class CauseFinder {
  readonly traces: Sides<Trace>;
  readonly #isSameEnvironment: boolean;
  readonly #pathsByLineage = new Map<Trace, Map<string, Path>>();

  /** With `isSameEnvironment` false, the job's targets or parameters differ, so a difference may have no edit behind it. */
  constructor(traces: Sides<Trace>, isSameEnvironment: boolean) {
    this.traces = traces;
    this.#isSameEnvironment = isSameEnvironment;
  }

  findFieldCause(name: string, before: Path, after: Path): RuleLine | undefined {
    return lineOf(this.#resolve(blameField(name, before, after, 0, Infinity), before, after), name);
  }

  findEndCause(before: Path, after: Path): RuleLine | undefined {
    return lineOf(this.#resolve(blameEnd(before, after), before, after));
  }

  findLossCause(before: Path): RuleLine | undefined {
    const after = this.#findCounterpart(before, this.traces.after);
    return lineOf(this.#resolve(blameExtra(before, after), before, after));
  }

  findGainCause(after: Path): RuleLine | undefined {
    const before = this.#findCounterpart(after, this.traces.before);
    return lineOf(this.#resolve(blameExtra(after, before), before, after));
  }

  /** The path in `trace` on which the same piece ended, or else the event's last. */
  #findCounterpart(path: Path, trace: Trace): Path {
    const paths = this.#pathsByLineage.getOrInsertComputed(
      trace,
      () => new Map(trace.flatMap((each) => (each && each.ends !== 'copy' ? [[each.lineage, each]] : []))),
    );
    const ancestor = findIn(path, ({ lineage }) => paths.has(lineage));
    return ancestor ? paths.get(ancestor.lineage) : trace.at(-1);
  }

  /** Results are paired by likeness, so `before` and `after` may be different pieces, and `suspect` the split that made them. */
  #resolve(suspect: Point | undefined, before: Path, after: Path): Point | undefined {
    if (suspect && !suspect.twin) return suspect;
    const { traces } = this;
    const counterparts: [Path, Path][] = [
      [before, this.#findCounterpart(before, traces.after)],
      [after, this.#findCounterpart(after, traces.before)],
    ];
    const suspects = counterparts.flatMap(([path, other]) => [blameExtra(path, other), blameEnd(path, other)]);
    const edited = suspects.find((point) => point && !point.twin);
    if (edited || !this.#isSameEnvironment) return edited;
    return [after, before, ...traces.after, ...traces.before].values().map(findEdited).find(Boolean);
  }
}
