import { type Mesh, startMesh } from "../contenders/millrace.ts";
import { Scope } from "../contenders/scope.ts";
import { type Context, launchOf } from "../measure/comparison.ts";
import type { Figure } from "../report/results.ts";
import { buildsOf } from "../settings.ts";

/** Measures a new mesh of each build, one after the other, so that neither disturbs the other. */
export async function forEachBuild(
  context: Context,
  measure: (mesh: Mesh, scope: Scope) => Promise<Figure[]>,
): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const build of buildsOf(context.settings)) {
    const launch = launchOf(context, build, `Millrace${build.suffix}`);
    const measured = await Scope.run(async (scope) =>
      measure(await startMesh(scope, launch, { sync: "always" }), scope),
    );
    figures.push(...measured.map((each) => ({ ...each, name: each.name + build.suffix })));
  }
  return figures;
}

/** For a feature that the last release does not have. */
export function thisBuildAlone(context: Context): Context {
  return { ...context, settings: { ...context.settings, against: undefined, buildsOnly: false } };
}
