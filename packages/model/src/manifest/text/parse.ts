import { Composer, type CST, Lexer, Parser } from "yaml";
import { NESTING_MAX } from "../limits.ts";
import type { Source } from "./source.ts";
import { findSyntaxFault } from "./syntax.ts";
import { tooDeep, type Tree, TreeBuilder } from "./tree.ts";

/** Beside the open collections, the parser's stack holds the document and the current scalar. */
const PARSER_STACK_MAX = NESTING_MAX + 2;

/** Checks the nesting as it goes, because the composer that comes next is recursive. */
function* tokensOf(text: string): Generator<CST.Token> {
  const parser = new Parser();
  for (const lexeme of new Lexer().lex(text)) {
    const { offset } = parser;
    for (const token of parser.next(lexeme)) {
      yield token;
      // From here on every lexeme would be an error of its own.
      if (token.type === "error") return;
    }
    if (parser.stack.length > PARSER_STACK_MAX) throw tooDeep(offset);
  }
  yield* parser.end();
}

/** Yields each YAML or JSON document that is not empty. Throws a TextFault at the first bad one. */
export function* parseDocuments(source: Source): Generator<Tree> {
  const composer = new Composer({
    schema: "core",
    merge: true,
    resolveKnownTags: false,
    uniqueKeys: false,
  });
  const builder = new TreeBuilder(source);
  // Forcing a document gives errors somewhere to go when the file has none.
  for (const document of composer.compose(tokensOf(source.text), true, source.text.length)) {
    const fault = findSyntaxFault(source, document);
    if (fault !== undefined) throw fault;
    if (document.contents === null) continue;
    const tree = builder.document(document.contents);
    if (tree.value !== null) yield tree;
  }
}
