/** Spellings of one label share a key: letter case, spacing and Unicode form are ignored. */
export function labelKey(label: string): string {
  return label.trim().replace(/\s+/g, ' ').toLowerCase().normalize('NFC');
}

/** The labels of an example or a prediction, be they one or several. */
export function labelsOf(item: { label?: string; labels?: readonly string[] }): readonly string[] {
  return item.labels ?? [item.label!];
}
