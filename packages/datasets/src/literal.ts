const TOKEN = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[[\](){}:]|[^\s,[\](){}:]+/gs;
const WORDS: Record<string, string> = { True: 'true', False: 'false', None: 'null', nan: 'null' };
const WRAPPED = /^(?:\[.*\]|\{.*\}|\((?=.*[,'"]).*\))$/s;
/** NumPy 2 prints a list of its scalars as `[np.int64(1)]`. */
const NUMPY_SCALAR = /\bnp\.\w+\(('[^']*'|[^()]*)\)/g;

function toJsonToken(token: string, isSet: boolean): string {
  if (token === '(' || (isSet && token === '{')) return '[';
  if (token === ')' || (isSet && token === '}')) return ']';
  if (/^'.*'$/s.test(token)) return JSON.stringify(token.slice(1, -1).replace(/\\(['\\])/g, '$1'));
  if (Object.hasOwn(WORDS, token)) return WORDS[token];
  return token.replace(/^(-?\d+)\.$/, '$1');
}

/** The list or mapping in a cell, as JSON, Python or NumPy prints one. Any other cell gives undefined. */
export function parseLiteral(cell: string): object | undefined {
  if (!WRAPPED.test(cell)) return undefined;
  const tokens: string[] = cell.replace(NUMPY_SCALAR, '$1').match(TOKEN)!;
  const isSet = cell.startsWith('{') && tokens.length > 2 && !tokens.includes(':');
  // NumPy writes no commas and Python may write one too many, so they are all placed afresh.
  const json = tokens.map((token, index) => {
    const followsValue = index > 0 && !'[({:'.includes(tokens[index - 1]) && !'])}:'.includes(token);
    return (followsValue ? ',' : '') + toJsonToken(token, isSet);
  });
  try {
    return JSON.parse(json.join('')) as object;
  } catch {
    return undefined;
  }
}
