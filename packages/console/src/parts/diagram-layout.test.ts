import fc from "fast-check";
import { expect, test } from "vitest";
import { draw, type Edge } from "./diagram-layout.ts";

test("any tree fits its room, and no two boxes overlap", () => {
  const parents = fc.array(fc.nat(), { maxLength: 12 });
  fc.assert(
    fc.property(parents, fc.integer({ min: 260, max: 1_000 }), (picks, room) => {
      const boxes = [0, ...picks].map((_, index) => ({ id: `n${index}`, width: 192, height: 118 }));
      const edges = picks.map((pick, index): Edge => [`n${pick % (index + 1)}`, `n${index + 1}`]);
      const drawing = draw(boxes, edges, room);

      expect(drawing.width).toBeLessThanOrEqual(room);
      expect(drawing.paths).toHaveLength(edges.length);
      for (const a of drawing.boxes) {
        const touched = drawing.boxes.filter(
          (b) =>
            a.x < b.x + b.width &&
            b.x < a.x + a.width &&
            a.y < b.y + b.height &&
            b.y < a.y + a.height,
        );
        expect(touched).toEqual([a]);
      }
    }),
    { seed: 1, numRuns: 40 },
  );
});
