import { Histogram, Registry } from "prom-client";
import { expect, test } from "vitest";
import { SeriesHistogram } from "./histogram.ts";

const [name, help, buckets] = ["wait_seconds", "How long it took.", [0.5, 1, 10]];
const labels = { kind: "Trigger", name: 'say "hi"' };

function scrape(histogram) {
  const registry = new Registry();
  registry.registerMetric(histogram);
  return registry.metrics();
}

test.for([[[]], [[0]], [[0.5, 0.75, 1]], [[11, 0.25, 10, 400]]])(
  "%j is shown as prom-client's own histogram shows it",
  async ([values]) => {
    const ours = new SeriesHistogram(name, help, buckets);
    const labelNames = Object.keys(labels);
    const theirs = new Histogram({ name, help, buckets, labelNames, registers: [] });
    const series = ours.seriesOf(labels);

    for (const value of values) {
      series.observe(value);
      theirs.observe(labels, value);
    }

    expect(await scrape(ours)).toBe(await scrape(theirs));
  },
);

test("a series that is removed leaves the others", async () => {
  const histogram = new SeriesHistogram(name, help, buckets);
  const [kept, removed] = ["kept", "removed"].map((each) => histogram.seriesOf({ name: each }));
  kept.observe(1);
  removed.observe(1);

  removed.remove();

  expect(await scrape(histogram)).toContain('wait_seconds_count{name="kept"} 1');
  expect(await scrape(histogram)).not.toContain("removed");
});
