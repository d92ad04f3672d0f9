/** `1 row`, `7,000 rows`. */
export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

/** Quotes users' names for a message: a few of them, each cut short, with control characters escaped. */
export function listed(names: readonly string[], most = 20): string {
  const shown = names
    .slice(0, most)
    .map((name) => JSON.stringify(name.length > 40 ? `${name.slice(0, 40)}…` : name));
  return shown.join(', ') + (names.length > most ? ` and ${names.length - most} more` : '');
}
