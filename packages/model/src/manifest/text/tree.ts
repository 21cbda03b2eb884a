import { type Alias, isAlias, isMap, isScalar, type ParsedNode, type YAMLMap } from "yaml";
import { MIB } from "../../settings.ts";
import type { FieldPath } from "../diagnostics/finding.ts";
import { quote } from "../diagnostics/wording.ts";
import { isFields } from "../fields.ts";
import { ALIAS_EXPANSION_BYTES, NESTING_MAX } from "../limits.ts";
import { TextFault } from "./fault.ts";
import type { Source } from "./source.ts";

/** A value, and where each of its parts was written. Aliases share their anchor's parts. */
export interface Tree {
  /** Scalars are text or null, so that `1.10` and `007` reach a label as they were written. */
  readonly value: unknown;
  /** Of the field's name, where the value is a field's. */
  readonly offset: number;
  readonly scalar?: {
    /** What YAML makes of it, such as the number 1.1. */
    readonly resolved: unknown;
    /** Where its text is in the file. */
    readonly start: number;
    readonly end: number;
  };
  readonly children: ReadonlyMap<string | number, Tree>;
  /** Roughly the size with every alias written out. */
  readonly bytes: number;
  readonly height: number;
}

const NO_CHILDREN: Tree["children"] = new Map();
/** Stands for punctuation and indentation, and keeps empty values from being free. */
const NODE_BYTES = 4;

export function tooDeep(offset: number): TextFault {
  return new TextFault(offset, `this is nested deeper than the limit of ${NESTING_MAX}`);
}

/** The offset of the field, or of the nearest of its parents that exists. */
export function offsetOf(tree: Tree, path: FieldPath): number {
  return nearestTo(tree, path).offset;
}

/**
 * The offset of one character of a field's text. Quotes, escapes and indentation make the file
 * differ from the text, so the text's visible characters are looked up in the file, one by one.
 */
export function offsetInText(source: Source, tree: Tree, path: FieldPath, index: number): number {
  const { value, scalar, offset } = nearestTo(tree, path);
  if (scalar === undefined) return offset;
  const written = source.text.slice(scalar.start, scalar.end);
  let found = (/^(?:["']|[|>].*)/.exec(written)?.[0].length ?? 0) - 1;
  for (const character of String(value)
    .slice(0, index + 1)
    .replace(/\s/g, "")) {
    found = written.indexOf(character, found + 1);
    if (found === -1) return offset;
  }
  return scalar.start + Math.max(found, 0);
}

function nearestTo(tree: Tree, path: FieldPath): Tree {
  let found = tree;
  for (const segment of path) {
    const child = found.children.get(segment);
    if (child === undefined) break;
    found = child;
  }
  return found;
}

function leaf(value: string | null, offset: number): Tree {
  const bytes = NODE_BYTES + (value?.length ?? 0);
  return { value, offset, children: NO_CHILDREN, bytes, height: 0 };
}

function collection(value: unknown, offset: number, children: Tree["children"]): Tree {
  let bytes = NODE_BYTES;
  let height = 1;
  for (const [key, child] of children) {
    bytes += child.bytes + (typeof key === "string" ? key.length : 0);
    height = Math.max(height, child.height + 1);
  }
  if (height > NESTING_MAX) throw tooDeep(offset);
  return { value, offset, children, bytes, height };
}

/**
 * Builds the trees of one file. The yaml package's own conversion counts aliases, which refuses
 * honest reuse, and its search for duplicate keys takes quadratic time.
 */
export class TreeBuilder {
  readonly #source: Source;
  readonly #anchors = new Map<string, Tree>();
  #aliasBytes = 0;

  constructor(source: Source) {
    this.#source = source;
  }

  document(root: ParsedNode): Tree {
    this.#anchors.clear();
    return this.#node(root);
  }

  #node(node: ParsedNode): Tree {
    if (isAlias(node)) return this.#alias(node);
    const [offset] = node.range;
    let tree: Tree;
    if (isScalar(node)) {
      const scalar = { resolved: node.value, start: offset, end: node.range[1] };
      tree = { ...leaf(node.value === null ? null : node.source, offset), scalar };
    } else if (isMap(node)) {
      tree = this.#mapping(node);
    } else {
      const items = node.items.map((item) => this.#node(item));
      const values = items.map(({ value }) => value);
      tree = collection(values, offset, new Map(items.entries()));
    }
    // Set last, so that an alias inside its own anchor finds nothing and cannot make a cycle.
    if (node.anchor !== undefined) this.#anchors.set(node.anchor, tree);
    return tree;
  }

  #alias({ source: name, range: [offset] }: Alias.Parsed): Tree {
    const anchored = this.#anchors.get(name);
    if (anchored === undefined) {
      const problem = `the alias ${quote(`*${name}`)} needs an anchor that ends before it, in the same document`;
      throw new TextFault(offset, problem);
    }
    this.#aliasBytes += anchored.bytes;
    if (this.#aliasBytes > ALIAS_EXPANSION_BYTES) {
      const limit = `${ALIAS_EXPANSION_BYTES / MIB} MiB`;
      throw new TextFault(offset, `the file's aliases expand to more than the limit of ${limit}`);
    }
    return { ...anchored, offset };
  }

  #mapping(node: YAMLMap.Parsed): Tree {
    const fields = new Map<string | number, Tree>();
    const merges: Tree[] = [];
    for (const { key, value } of node.items) {
      const [offset] = key.range;
      const name = this.#fieldName(key);
      const field = value === null ? leaf(null, offset) : { ...this.#node(value), offset };
      if (name === "<<" && isScalar(key) && key.type === "PLAIN") {
        merges.push(field);
        continue;
      }
      const earlier = fields.get(name);
      if (earlier !== undefined) {
        const { line } = this.#source.placeOf(earlier.offset);
        const hint = name === "apiVersion" ? '; put a line of "---" between two resources' : "";
        throw new TextFault(offset, `duplicate key ${quote(name)}, first on line ${line}${hint}`);
      }
      fields.set(name, field);
    }
    for (const merge of merges) addMerged(fields, merge);
    const values = Object.fromEntries([...fields].map(([name, { value }]) => [name, value]));
    return collection(values, node.range[0], fields);
  }

  #fieldName(key: ParsedNode): string {
    const { value, offset } = this.#node(key);
    if (typeof value === "string") return value;
    if (isScalar(key)) return key.source;
    const problem = 'a field name must be text; if this is a "{{ }}" template, render it first';
    throw new TextFault(offset, problem);
  }
}

/** A mapping's own fields win over merged ones, and earlier merged ones over later. */
function addMerged(fields: Map<string | number, Tree>, merge: Tree): void {
  const mappings = Array.isArray(merge.value) ? merge.children.values() : [merge];
  for (const { value, children } of mappings) {
    if (!isFields(value)) {
      throw new TextFault(merge.offset, '"<<" can merge only a mapping or a list of mappings');
    }
    for (const [name, field] of children) {
      if (!fields.has(name)) fields.set(name, field);
    }
  }
}
