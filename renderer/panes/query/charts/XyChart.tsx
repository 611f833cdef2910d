import { type KeyboardEvent, type PointerEvent, useMemo, useState } from 'react';
import { targetColour } from '../../../design/colours.ts';
import { Swatch } from '../../../ui/Swatch.tsx';
import { Value } from '../../../ui/Value.tsx';
import { formatTime, timeTicks } from '../time.ts';
import { type Plot, type Point, roundTicks } from './plot.ts';
import { fillTimeGaps } from './time-gaps.ts';
import { useSize } from './use-size.ts';

/** In pixels. */
const MARGIN = { top: 12, right: 36, bottom: 28, left: 56 };
const [LETTER_WIDTH, TICK_WIDTH, TICK_HEIGHT, WIDEST_BAR] = [6.5, 110, 56, 64];
/** With more points than this, a line has a dot only where it would otherwise be unseen. */
const MOST_DOTS = 60;

const SHORT = new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: 6 });

type Kind = 'line' | 'bar';

/** Where everything goes. Bars stand evenly apart; a line's points are placed by their value, if they have one. */
function layOut(kind: Kind, { scale, points: given }: Plot, width: number, height: number) {
  const isEven = kind === 'bar' || scale === 'category';
  const ordered = isEven && scale !== 'time' ? given : given.toSorted((a, b) => a.at - b.at);
  const points = scale === 'time' ? fillTimeGaps(ordered) : ordered;
  const [left, right, bottom] = [MARGIN.left, width - MARGIN.right, height - MARGIN.bottom];
  const band = (right - left) / points.length;
  const [first, last] = [points[0]?.at ?? 0, points.at(-1)?.at ?? 0];
  const xAt = (at: number) => left + (right - left) * (last > first ? (at - first) / (last - first) : 0.5);
  const xs = points.map(({ at }, index) => (isEven ? left + band * (index + 0.5) : xAt(at)));

  const numbers = points.flatMap(({ values }) => values).filter((value) => value !== undefined);
  const [least, most] = [Math.min, Math.max].map((pick) => numbers.reduce((a, b) => pick(a, b), 0)) as [number, number];
  const yTicks = roundTicks(
    least,
    most,
    Math.max(2, Math.floor(height / TICK_HEIGHT)),
    numbers.every(Number.isInteger),
  );
  const [low = 0, high = 1] = [yTicks[0], yTicks.at(-1)];
  const yAt = (value: number) => bottom - ((bottom - MARGIN.top) * (value - low)) / (high - low);

  function evenTicks() {
    const isOneDay =
      scale === 'time' && points.length > 1 && formatTime(first).slice(0, 10) === formatTime(last).slice(0, 10);
    const labels = points.map(({ label, at }) => (isOneDay ? formatTime(at).slice(11) : label));
    const longest = labels.reduce((most, label) => Math.max(most, label.length), 1);
    const every = Math.ceil((Math.min(longest + 2, scale === 'time' ? 24 : 10) * LETTER_WIDTH) / band);
    const room = Math.floor((band * every) / LETTER_WIDTH) - 1;
    return labels
      .map((label, at) => ({ x: xs[at] ?? 0, label: label.length > room ? `${label.slice(0, room - 1)}…` : label }))
      .filter(({ x, label }, at) => at % every === 0 && x + (label.length * LETTER_WIDTH) / 2 < width);
  }
  function scaleTicks() {
    const count = Math.max(2, Math.floor((right - left) / TICK_WIDTH));
    const ticks =
      scale === 'time'
        ? timeTicks(first, last, count)
        : roundTicks(first, last, count).map((at) => ({ at, label: `${at}` }));
    return ticks.filter(({ at }) => at >= first && at <= last).map(({ at, label }) => ({ x: xAt(at), label }));
  }
  return { points, xs, band, left, right, bottom, yAt, yTicks, xTicks: isEven ? evenTicks() : scaleTicks() };
}

type Layout = ReturnType<typeof layOut>;

interface XyChartProps {
  kind: Kind;
  plot: Plot;
  label: string;
  colourOf?(series: number): string;
}

export function XyChart({ kind, plot, label, colourOf = targetColour }: XyChartProps) {
  const [ref, { width, height }] = useSize();
  const [picked, setPicked] = useState<number>();
  const layout = useMemo(() => layOut(kind, plot, Math.max(width, 200), height), [kind, plot, width, height]);
  const { points, xs, left, right, bottom, yAt } = layout;
  const Marks = kind === 'bar' ? Bars : Line;
  const marks = useMemo(
    () =>
      [...plot.series.keys()].map((series) => (
        <g key={series} color={colourOf(series)}>
          <Marks layout={layout} series={series} of={plot.series.length} />
        </g>
      )),
    [Marks, layout, plot, colourOf],
  );

  function pickNearest({ clientX, currentTarget }: PointerEvent): void {
    const distances = xs.map((x) => Math.abs(x + currentTarget.getBoundingClientRect().left - clientX));
    setPicked(distances.indexOf(Math.min(...distances)));
  }
  function step({ key }: KeyboardEvent): void {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (by) setPicked(Math.max(0, Math.min(points.length - 1, (picked ?? -1) + by)));
  }
  const [point, x = 0] = picked === undefined ? [] : [points[picked], xs[picked]];
  const guide = kind === 'bar' ? layout.band : 1;

  return (
    <div ref={ref} className="chart-area">
      {height > 0 && (
        <svg
          width={width}
          height={height}
          role="img"
          aria-label={label}
          // biome-ignore lint/a11y/noNoninteractiveTabindex: the arrow keys read its points out
          tabIndex={0}
          onPointerMove={pickNearest}
          onPointerLeave={() => setPicked(undefined)}
          onKeyDown={step}
          onBlur={() => setPicked(undefined)}
        >
          {layout.yTicks.map((tick) => (
            <g key={tick} transform={`translate(0 ${Math.round(yAt(tick)) + 0.5})`}>
              <line className={tick ? 'chart-rule' : 'chart-rule zero'} x1={left} x2={right} />
              <text x={left - 8} dy="0.32em" textAnchor="end">
                {SHORT.format(tick)}
              </text>
            </g>
          ))}
          {layout.xTicks.map(({ x, label }) => (
            <text key={x} x={x} y={bottom + 18} textAnchor="middle">
              {label}
            </text>
          ))}
          {point && (
            <rect
              className={`chart-guide ${kind}`}
              x={x - guide / 2}
              width={guide}
              y={MARGIN.top}
              height={bottom - MARGIN.top}
            />
          )}
          {marks}
        </svg>
      )}
      <div aria-live="polite">
        {point && (
          <div className="chart-tip" style={x > width / 2 ? { right: width - x + 16 } : { left: x + 16 }}>
            <Reading point={point} series={plot.series} colourOf={colourOf} />
          </div>
        )}
      </div>
    </div>
  );
}

function Reading({
  point,
  series,
  colourOf,
}: {
  point: Point;
  series: readonly string[];
  colourOf(series: number): string;
}) {
  return (
    <>
      <strong className="clip">
        <Value value={point.label} limit={80} />
      </strong>
      {[...series.entries()].map(([at, name]) => (
        <p key={at}>
          <Swatch colour={colourOf(at)} /> <span className="clip">{name}</span>{' '}
          <b className="push count">
            <Value value={point.texts[at]} />
          </b>
        </p>
      ))}
    </>
  );
}

interface MarksProps {
  layout: Layout;
  series: number;
  /** How many series there are. */
  of: number;
}

function Bars({ layout: { points, xs, band, yAt }, series, of }: MarksProps) {
  const width = Math.min(WIDEST_BAR, (band * 0.76) / of);
  return [...points.entries()].map(([at, { values }]) => {
    const value = values[series];
    if (value === undefined) return null;
    const height = Math.max(value ? 1 : 0, Math.abs(yAt(value) - yAt(0)));
    const x = (xs[at] ?? 0) + (series - of / 2) * width;
    const y = value > 0 ? yAt(0) - height : yAt(0);
    return (
      <rect
        key={at}
        className="chart-bar"
        x={x}
        y={y}
        width={width * 0.94}
        height={height}
        rx={Math.min(3, width / 6)}
      />
    );
  });
}

function Line({ layout: { points, xs, yAt }, series }: MarksProps) {
  const ys = points.map(({ values: { [series]: value } }) => (value === undefined ? undefined : yAt(value)));
  const path = ys.map((y, at) => (y === undefined ? '' : `${ys[at - 1] === undefined ? 'M' : 'L'}${xs[at]} ${y}`));
  const hasDot = (at: number) => points.length <= MOST_DOTS || (ys[at - 1] === undefined && ys[at + 1] === undefined);
  return (
    <>
      <path className="chart-line" d={path.join('')} />
      {[...ys.entries()].map(
        ([at, y]) =>
          y !== undefined && hasDot(at) && <circle key={at} className="chart-dot" cx={xs[at]} cy={y} r={2.5} />,
      )}
    </>
  );
}
