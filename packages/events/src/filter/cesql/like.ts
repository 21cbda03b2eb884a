const ELEMENT = /\\[%_]|./gsu;
const WORD_BITS = 32;

/** A set of places in a pattern, a bit for each. Place n is after its nth character or `_`. */
type Places = Int32Array;

/**
 * Follows every way through the pattern at once (the shift-and algorithm), so the text is read
 * once, whatever the pattern, at one step for each 32 characters of it.
 */
export function compileLike(pattern: string): (text: string) => boolean {
  const words = Math.floor(pattern.length / WORD_BITS) + 1;
  const afterPercent: Places = new Int32Array(words);
  const afterUnderscore: Places = new Int32Array(words);
  const afterCharacter = new Map<number | undefined, Places>();

  let last = 0;
  for (const [element] of pattern.matchAll(ELEMENT)) {
    if (element === "%") {
      add(afterPercent, last);
    } else if (element === "_") {
      add(afterUnderscore, ++last);
    } else {
      const code = element.codePointAt(element === "\\%" || element === "\\_" ? 1 : 0);
      const places = afterCharacter.get(code) ?? new Int32Array(words);
      afterCharacter.set(code, places);
      add(places, ++last);
    }
  }

  const reached: Places = new Int32Array(words);

  /** Returns whether any way through the pattern is left. */
  function read(code: number): boolean {
    const afterThis = afterCharacter.get(code);
    let carry = 0;
    let left = 0;
    for (let word = 0; word < words; word++) {
      const before = reached[word] ?? 0;
      const fitting = (afterThis?.[word] ?? 0) | (afterUnderscore[word] ?? 0);
      const after = (((before << 1) | carry) & fitting) | (before & (afterPercent[word] ?? 0));
      reached[word] = after;
      carry = before >>> (WORD_BITS - 1);
      left |= after;
    }
    return left !== 0;
  }

  return (text) => {
    add(reached.fill(0), 0);
    for (let at = 0; at < text.length; ) {
      const code = text.codePointAt(at) ?? 0;
      if (!read(code)) return false;
      at += code > 0xffff ? 2 : 1;
    }
    return has(reached, last);
  };
}

function add(places: Places, place: number): void {
  const word = Math.floor(place / WORD_BITS);
  places[word] = (places[word] ?? 0) | (1 << (place % WORD_BITS));
}

function has(places: Places, place: number): boolean {
  return ((places[Math.floor(place / WORD_BITS)] ?? 0) & (1 << (place % WORD_BITS))) !== 0;
}
