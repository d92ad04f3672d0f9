/** Spellings of one label share a key: letter case, spacing and Unicode form are ignored. */
export function labelKey(label: string): string {
  return label.trim().replace(/\s+/g, ' ').toLowerCase().normalize('NFC');
}
