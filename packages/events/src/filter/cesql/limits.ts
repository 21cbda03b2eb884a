/** In UTF-16 units, as are the other lengths. */
export const EXPRESSION_LENGTH_MAX = 8192;

/** Parentheses, calls, lists and unary operators: all that parsing and evaluation recurse on. */
export const NESTING_MAX = 64;

/** A compiled pattern's size can be the square of its length. */
export const PATTERN_LENGTH_MAX = 1024;

/** For all the strings that functions return in one evaluation, together. */
export const BUILT_LENGTH_MAX = 1_048_576;
