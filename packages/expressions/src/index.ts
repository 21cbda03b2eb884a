export { Evaluator, type Evaluation, type EvaluationRequest } from "./evaluator/evaluator.ts";
export { ExpressionError, withoutValues } from "./templates/expression.ts";
export { isTemplate } from "./templates/parts.ts";
export {
  compile,
  type Compiler,
  type JsonTemplate,
  type Program,
  type Render,
} from "./templates/program.ts";
export { eventInput, type Input, inputWith, jsonInput, type Scope } from "./values/input.ts";
