/** The build puts the program that evaluates expressions beside the command's own chunks. */
export const EVALUATOR_PROGRAM = new URL("evaluator/evaluator.js", import.meta.url);
