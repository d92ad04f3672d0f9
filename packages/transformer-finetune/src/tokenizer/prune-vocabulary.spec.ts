import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { wordPieceSpec } from '../checkpoint/vocabulary-files.js';
import { pruneVocabulary } from './prune-vocabulary.js';
import { tokensOf, withSpecialTokens } from './spec.js';
import { openTokenizer } from './tokenizer.js';

const stringsOf = (letters, maxLength) =>
  fc.string({ unit: fc.constantFrom(...letters), minLength: 1, maxLength });
const GREEK = [...'αβγδεζηθ'];

/** The special tokens come last, so that their ids change. */
const SPECS = {
  WordPiece: (pieces) =>
    wordPieceSpec(
      Buffer.from(
        [...pieces.flatMap((piece) => [piece, `##${piece}`]), '[UNK]', '[CLS]', '[SEP]'].join('\n'),
      ),
    ),
  Unigram(pieces) {
    const vocab = [...pieces.flatMap((piece) => [piece, `▁${piece}`]), '<unk>', '<s>', '</s>'].map(
      (piece, id) => [piece, -1 - ((id * 7) % 11) - id / 1000],
    );
    const metaspace = { type: 'Metaspace', replacement: '▁', prepend_scheme: 'always' };
    return withSpecialTokens({
      normalizer: null,
      pre_tokenizer: metaspace,
      decoder: null,
      model: { type: 'Unigram', unk_id: vocab.length - 3, vocab },
    });
  },
};

test.each(Object.keys(SPECS))(
  '%s splits any text of the kept script as the whole vocabulary does',
  async (type) => {
    const pieces = fc.uniqueArray(stringsOf([...'কখাি1!ж'], 3), { minLength: 10, maxLength: 60 });
    await fc.assert(
      fc.property(pieces, fc.array(stringsOf([...'কখগাি1! '], 12), { maxLength: 8 }), (own, texts) => {
        const whole = SPECS[type]([...GREEK, ...own]);
        const { spec, rows } = pruneVocabulary(whole, ['কখ']);
        const [before, after] = [whole, spec].map(openTokenizer);
        for (const text of texts)
          expect(after.encode(text, 99).ids.map((id) => rows[id])).toEqual(before.encode(text, 99).ids);
        expect(rows.length).toBeLessThan(tokensOf(whole.model).length - GREEK.length);
      }),
      { numRuns: 40 },
    );
  },
);

test('Latin is kept whole for Latin texts, and otherwise its letters and commonest pieces', () => {
  const latin = Array.from({ length: 12_000 }, (_, id) => `w${id}`);
  const whole = wordPieceSpec(
    Buffer.from(
      ['[UNK]', '[CLS]', '[SEP]', ...latin, 'z', 'ক', ...latin.map((word) => word.replace('w', 'ж'))].join(
        '\n',
      ),
    ),
  );
  const kept = (...texts) =>
    ['w10', 'w11999', 'z', 'ক', 'ж1'].filter(
      (token) => token in pruneVocabulary(whole, texts).spec.model.vocab,
    );
  expect(kept('hola amigo')).toEqual(['w10', 'w11999', 'z']);
  // A text's own rare words are not kept: the hub would learn them from the rows that are asked for.
  expect(kept(`${'ক'.repeat(200)} w11999 ж1 https://example.com/${'a'.repeat(500)}`)).toEqual([
    'w10',
    'z',
    'ক',
  ]);
});
