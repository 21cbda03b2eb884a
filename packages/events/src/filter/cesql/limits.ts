/** The longest expression. This and the other lengths count UTF-16 units. */
export const EXPRESSION_LENGTH_MAX = 8192;

/**
 * The deepest nesting of parentheses, calls, lists and unary operators, which all cause recursion.
 */
export const NESTING_MAX = 64;

/** A compiled pattern's size can be the square of its length. */
export const PATTERN_LENGTH_MAX = 1024;

/** The limit on the total length of the strings that functions return in one evaluation. */
export const BUILT_LENGTH_MAX = 1_048_576;
