const LIST = /^\s*[[({](.*)[\])}]\s*$/s;
const LIST_ITEM = /"((?:[^"\\]|\\.)*)"|'([^']*)'|([^,\s][^,]*)/g;

function listItems(inside: string): string[] {
  return [...inside.matchAll(LIST_ITEM)].map(([, double, single, bare]) =>
    double === undefined ? (single ?? bare) : unescaped(double),
  );
}

function unescaped(text: string): string {
  return text.replace(/\\(?:u([\da-f]{4})|(.))/gi, (_, code: string, character: string) =>
    code ? String.fromCharCode(parseInt(code, 16)) : character,
  );
}

/**
 * Splits fields such as `a;b`, `a|b`, `a, b` and `["a", "b"]`. A comma may belong to a name, so it separates
 * only where no field has another separator.
 */
export function splitLabelFields(fields: readonly string[]): string[][] {
  const separator = fields.some((field) => /[;|\n]/.test(field) && !LIST.test(field)) ? /[;|\n]/ : ',';
  return fields.map((field) => {
    const list = LIST.exec(field);
    const parts = list ? listItems(list[1]) : field.split(separator);
    return parts.map((part) => part.trim()).filter(Boolean);
  });
}
