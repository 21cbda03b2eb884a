// Prints the folder of Debian's prometheus and promtool, fetching them first if need be.
// Usage: MILLRACE_TEST_PROMETHEUS=$(node scripts/debian-prometheus.mjs) npm test
import { debianPrograms } from "./debian-programs.mjs";

// Bookworm has both programs in one package.
console.log(await debianPrograms("bookworm", "prometheus"));
