// Damages a file's bytes. Most changes aim at sizes and counts, which are what a parser allocates and loops by.
const NUMBERS = [
  0,
  -1,
  1,
  2,
  3,
  255,
  1000,
  65_536,
  1e6,
  1e8,
  2 ** 31 - 1,
  2 ** 31,
  2 ** 32,
  2 ** 53,
  1e300,
  0.5,
];
const VALUES = [...NUMBERS, null, '', 'x', '__proto__', '../x', true, [], {}, [[]]];
const PIECES = ['"', '\n', '\r', '\0', '\t', ',', ' ', '\xff', '[', '{', '(', '\\', '1e999', 'NaN'];

const pick = (random, list) => list[random.below(list.length)];
const splice = (bytes, at, length, inserted) =>
  Buffer.concat([bytes.subarray(0, at), Buffer.from(inserted, 'latin1'), bytes.subarray(at + length)]);

/** Replaces or drops one value somewhere in a JSON document. */
function changeValue(json, random) {
  const places = [];
  const root = JSON.parse(json, function (key, value) {
    if (key !== '') places.push([this, key]);
    return value;
  });
  const [holder, key] = pick(random, places);
  holder[key] = pick(
    random,
    typeof holder[key] === 'number' && random.below(2) ? NUMBERS : [undefined, ...VALUES],
  );
  return Buffer.from(JSON.stringify(root));
}

/** The same, in a JSON file or the header of a safetensors file, which then still parses. */
function changeStructure(bytes, random) {
  if (bytes[8] !== 0x7b || bytes[7] !== 0) return changeValue(bytes.toString(), random);
  const end = 8 + bytes.readUInt32LE();
  const header = changeValue(bytes.toString('utf8', 8, end), random);
  return Buffer.concat([
    Buffer.from(BigUint64Array.of(BigInt(header.length)).buffer),
    header,
    bytes.subarray(end),
  ]);
}

const CHANGES = [
  (bytes, at, random) => splice(bytes, at, 1, [random.below(256)]),
  (bytes, at) => bytes.subarray(0, at),
  (bytes, at, random) => splice(bytes, at, 1 + random.below(16), ''),
  (bytes, at, random) => splice(bytes, at, 0, pick(random, PIECES).repeat(pick(random, [1, 2, 100, 50_000]))),
  (bytes, at, random) => splice(bytes, at, 0, bytes.subarray(random.below(bytes.length)).subarray(0, 200)),
  (bytes, at, random) => splice(bytes, at, 4, new Uint8Array(Int32Array.of(pick(random, NUMBERS)).buffer)),
  (bytes, at, random) => {
    const found = /\d+/.exec(bytes.toString('latin1', at));
    return found ? splice(bytes, at + found.index, found[0].length, String(pick(random, NUMBERS))) : bytes;
  },
];

export function mutate(original, random) {
  let bytes = Buffer.from(original);
  for (let changes = pick(random, [1, 1, 1, 2, 4]); changes > 0; changes--) {
    try {
      if (random.below(2) && (bytes = changeStructure(bytes, random))) continue;
    } catch {
      // It is not JSON.
    }
    // Headers are at the start, and the directories of archives and the tables of a model at the end.
    const offset = Math.floor(bytes.length * random.next() ** pick(random, [1, 3]));
    const at = random.below(3) ? offset : bytes.length - offset;
    bytes = pick(random, CHANGES)(bytes, random.below(2) ? at : at - (at % 4), random);
  }
  return bytes;
}
