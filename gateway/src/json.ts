// JSON as text. JSON.parse rounds a bigint or numeric to a double, so values travel unparsed.

export class Json {
  constructor(readonly text: string) {}

  // Arrays and plain objects may hold other Json values, which go in as they are.
  static of(value: unknown): Json {
    if (value instanceof Json) return value;
    if (Array.isArray(value)) return new Json(`[${value.map((item) => Json.of(item).text).join(',')}]`);
    if (typeof value !== 'object' || value === null) return new Json(JSON.stringify(value ?? null));
    const members = Object.entries(value).filter(([, member]) => member !== undefined);
    return new Json(
      `{${members.map(([name, member]) => `${JSON.stringify(name)}:${Json.of(member).text}`).join(',')}}`,
    );
  }

  get isObject(): boolean {
    return this.text.trimStart().startsWith('{');
  }

  // The items of an array; none for null.
  items(): Json[] {
    return this.children();
  }

  // The members of an object; none for null.
  members(): Map<string, Json> {
    const members = new Map<string, Json>();
    let name: string | undefined;
    for (const child of this.children()) {
      if (name === undefined) {
        name = child.parse() as string;
      } else {
        members.set(name, child);
        name = undefined;
      }
    }
    return members;
  }

  member(name: string): Json {
    return this.members().get(name) ?? new Json('null');
  }

  with(changes: Record<string, unknown>): Json {
    return Json.of({ ...Object.fromEntries(this.members()), ...changes });
  }

  // A number that a double cannot hold becomes a string of its digits.
  parse(): unknown {
    let exact = '';
    let copied = 0;
    for (const { token, end } of tokensOf(this.text)) {
      if (token.length > 15 && significantDigits(token) !== significantDigits(String(Number(token)))) {
        exact += `${this.text.slice(copied, end - token.length)}"${token}"`;
        copied = end;
      }
    }
    return JSON.parse(exact + this.text.slice(copied));
  }

  private children(): Json[] {
    const children: Json[] = [];
    let depth = 0;
    let start = 0;
    for (const { token, end } of tokensOf(this.text)) {
      if (token === '{' || token === '[') {
        if (++depth === 1) start = end;
      } else if (token === '}' || token === ']' ? depth-- === 1 : depth === 1 && (token === ',' || token === ':')) {
        const child = this.text.slice(start, end - 1).trim();
        if (child !== '') children.push(new Json(child));
        start = end;
      }
    }
    return children;
  }
}

// The punctuation and numbers of valid JSON.
function* tokensOf(text: string): Generator<{ token: string; end: number }> {
  const next = /["{}[\],:]|-?\d[\d.eE+-]*/g;
  for (let match = next.exec(text); match; match = next.exec(text)) {
    if (match[0] === '"') {
      let at = next.lastIndex;
      while (at < text.length && text[at] !== '"') at += text[at] === '\\' ? 2 : 1;
      next.lastIndex = at + 1;
    } else {
      yield { token: match[0], end: next.lastIndex };
    }
  }
}

function significantDigits(number: string): string {
  return /[1-9](?:\d*[1-9])?/.exec(number.replace(/[eE].*|\./g, ''))?.[0] ?? '';
}
