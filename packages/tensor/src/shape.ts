/**
 * An extent: a number, or a polynomial in the names of inputs' extents, such as `batch*length+1`.
 * Terms and factors are sorted, so equal extents are equal strings.
 */
export type Dim = number | string;
export type Shape = readonly Dim[];

export interface Term {
  coefficient: number;
  names: string[];
}

export function termsOf(dim: Dim): Term[] {
  return String(dim)
    .split('+')
    .map((term) => {
      const factors = term.split('*');
      const isNumber = (factor: string): boolean => Number.isFinite(Number(factor));
      return {
        coefficient: Number(factors.find(isNumber) ?? 1),
        names: factors.filter((factor) => !isNumber(factor)),
      };
    });
}

function fromTerms(terms: Term[]): Dim {
  const merged = new Map<string, number>();
  for (const { coefficient, names } of terms) {
    const key = names.toSorted().join('*');
    merged.set(key, (merged.get(key) ?? 0) + coefficient);
  }
  const kept = [...merged]
    .filter(([, coefficient]) => coefficient !== 0)
    .sort(([a], [b]) => (a < b ? 1 : -1));
  if (kept.every(([key]) => key === '')) return merged.get('') ?? 0;
  return kept
    .map(([key, coefficient]) =>
      key === '' ? coefficient : coefficient === 1 ? key : `${coefficient}*${key}`,
    )
    .join('+');
}

export function dimSum(dims: Shape): Dim {
  return fromTerms(dims.flatMap(termsOf));
}

export function dimProduct(dims: Shape): Dim {
  return dims.reduce<Dim>(
    (product, dim) =>
      fromTerms(
        termsOf(product).flatMap((a) =>
          termsOf(dim).map((b) => ({
            coefficient: a.coefficient * b.coefficient,
            names: [...a.names, ...b.names],
          })),
        ),
      ),
    1,
  );
}

export function dimDifference(whole: Dim, ...parts: Dim[]): Dim {
  return dimSum([whole, dimProduct([-1, dimSum(parts)])]);
}

export function sameShape(a: Shape, b: Shape): boolean {
  return a.length === b.length && a.every((dim, axis) => dim === b[axis]);
}

/** NumPy's rule. Only an extent written as 1 stretches. */
export function broadcastShapes(a: Shape, b: Shape): Shape {
  const rank = Math.max(a.length, b.length);
  return Array.from({ length: rank }, (_, axis) => {
    const [left, right] = [a[axis - rank + a.length] ?? 1, b[axis - rank + b.length] ?? 1];
    requireShapes(left === right || left === 1 || right === 1, 'broadcast', a, b);
    return left === 1 ? right : left;
  });
}

export function requireShapes(fit: boolean, action: string, ...shapes: Shape[]): void {
  if (!fit)
    throw new TypeError(`Cannot ${action} ${shapes.map((shape) => `[${shape.join(', ')}]`).join(' and ')}.`);
}
