/** Plots ε and the fraction of correct rules against the epochs of a training run. */

import type { Status } from "../../protocol";
import { createElement, createSvgElement } from "./dom";

const CHART_HEIGHT = 190;
const MARGIN = { left: 52, right: 20, top: 12, bottom: 36 };
/** The candidate extents of the accuracy axis, which ends at 1. */
const ACCURACY_AXIS_EXTENTS = [0.002, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5];
const MAX_TICK_INTERVALS = 6;

interface DataPoint {
  epoch: number;
  value: number;
}

interface Chart {
  title: string;
  points: DataPoint[];
  /** The ticks of the vertical axis, in ascending order. */
  ticks: [number, ...number[], number];
  formatValue: (value: number) => string;
  /** Whether a value is constant until the next point, instead of being interpolated. */
  isStepFunction: boolean;
  ceiling?: number;
}

/** Returns the elements of the Training tab for `history`, with charts `width` pixels wide. */
export function createTrainingPlot(history: Status[], width: number): HTMLElement[] {
  const latest = history.at(-1);
  if (!latest || latest.rules === 0) {
    return [createElement("p", {}, "Training starts once a sentence is finished and saved.")];
  }
  // During pretraining no rule has been verified, so `correct` is 0.
  const verified = history.filter((status) => status.correct > 0);
  const charts = [buildEpsilonChart(verified, latest), buildAccuracyChart(verified, latest)];
  return [
    createElement("h2", {}, `${latest.corpus}: ${latest.state}`),
    ...charts.flatMap((chart) => [
      createElement("h3", {}, chart.title),
      createElement("div", {}, renderChart(chart, latest.epochs, width)),
    ]),
    createElement("p", { class: "note" }, "Each point was verified on every rule."),
  ];
}

function buildEpsilonChart(statuses: Status[], latest: Status): Chart {
  return {
    title: latest.epsilon === null ? "ε: no level met yet" : `ε: ${latest.epsilon}`,
    points: statuses.flatMap(({ epochs, epsilon }) =>
      epsilon === null ? [] : [{ epoch: epochs, value: epsilon }],
    ),
    ticks: [0, 0.1, 0.2, 0.3, 0.4, 0.5],
    formatValue: String,
    isStepFunction: true,
  };
}

function buildAccuracyChart(statuses: Status[], latest: Status): Chart {
  const points = statuses.map(({ epochs, correct, rules }) => ({
    epoch: epochs,
    value: correct / rules,
  }));
  const ceiling = latest.reachable / latest.rules;
  const minValue = Math.min(ceiling, ...points.map(({ value }) => value));
  const axisExtent = ACCURACY_AXIS_EXTENTS.find((extent) => 1 - extent < minValue) ?? 1;
  const countText = `${latest.correct.toLocaleString("en")} of ${latest.rules.toLocaleString("en")}`;
  return {
    title: `Correct rules: ${latest.correct > 0 ? countText : "not verified yet"}`,
    points,
    ticks: [1 - axisExtent, 1 - axisExtent / 2, 1],
    formatValue: (fraction) => `${Number((100 * fraction).toFixed(3))}%`,
    isStepFunction: false,
    ceiling: ceiling < 1 ? ceiling : undefined,
  };
}

/** Returns `chart` as an SVG `width` pixels wide, whose horizontal axis ends at `epochCount`. */
function renderChart(chart: Chart, epochCount: number, width: number): SVGElement {
  const { title, points, ticks, formatValue, isStepFunction, ceiling } = chart;
  const { left, top } = MARGIN;
  const right = width - MARGIN.right;
  const bottom = CHART_HEIGHT - MARGIN.bottom;
  const minValue = ticks[0];
  const maxValue = Math.max(...ticks);
  const scaleX = (epoch: number): number =>
    left + ((right - left) * epoch) / Math.max(epochCount, 1);
  const scaleY = (value: number): number =>
    bottom - ((bottom - top) * (value - minValue)) / (maxValue - minValue);
  const createHorizontalLine = (className: string, value: number): SVGElement =>
    createSvgElement("path", { class: className, d: `M${left} ${scaleY(value)}H${right}` });
  const pathCommands = points.map(({ epoch, value }, index) => {
    const x = scaleX(epoch);
    const y = scaleY(value);
    if (index === 0) {
      return `M${x} ${y}`;
    }
    return isStepFunction ? `H${x}V${y}` : `L${x} ${y}`;
  });

  const svg = createSvgElement("svg", {
    class: "chart",
    width,
    height: CHART_HEIGHT,
    role: "img",
    "aria-label": title,
  });
  for (const tick of ticks) {
    svg.append(
      createHorizontalLine("grid", tick),
      createLabel(formatValue(tick), left - 8, scaleY(tick) + 4, "end"),
    );
  }
  for (const epoch of computeEpochTicks(epochCount)) {
    svg.append(createLabel(String(epoch), scaleX(epoch), bottom + 16, "middle"));
  }
  svg.append(createLabel("epochs", (left + right) / 2, bottom + 31, "middle"));
  if (ceiling !== undefined) {
    svg.append(
      createHorizontalLine("ceiling", ceiling),
      createLabel("ceiling, set by contradictions", left + 4, scaleY(ceiling) + 14, "start"),
    );
  }
  svg.append(createSvgElement("path", { class: "curve", d: pathCommands.join("") }));
  for (const { epoch, value } of points) {
    const tooltip = createSvgElement("title", {}, `${formatValue(value)} after epoch ${epoch}`);
    svg.append(createSvgElement("circle", { cx: scaleX(epoch), cy: scaleY(value), r: 3 }, tooltip));
  }
  return svg;
}

function createLabel(text: string, x: number, y: number, anchor: string): SVGElement {
  return createSvgElement("text", { x, y, "text-anchor": anchor }, text);
}

/** Returns ticks from 0 up to `maxEpoch`, at an interval of 1, 2 or 5 times a power of ten. */
function computeEpochTicks(maxEpoch: number): number[] {
  const magnitude = 10 ** Math.max(Math.floor(Math.log10(maxEpoch / MAX_TICK_INTERVALS)), 0);
  const multiplier =
    [1, 2, 5].find((factor) => maxEpoch / (factor * magnitude) <= MAX_TICK_INTERVALS) ?? 10;
  const interval = magnitude * multiplier;
  const tickCount = Math.floor(maxEpoch / interval) + 1;
  return Array.from({ length: tickCount }, (_, index) => index * interval);
}
