import { BinaryReader, WireType } from '@bufbuild/protobuf/wire';
import { InputError } from '@covtinet/core';
import { withSpecialTokens, type Step, type TokenizerSpec } from '../tokenizer/spec.js';

/** Field numbers of SentencePiece's sentencepiece_model.proto. */
const [PIECES, TRAINER, NORMALIZER] = [1, 2, 3];
const [PIECE_TEXT, PIECE_SCORE, MODEL_TYPE, CHARACTER_MAP] = [1, 2, 3, 2];
const UNIGRAM = 1;

type Field = Uint8Array | number;

function* fieldsOf(message: Uint8Array): Generator<[number, Field]> {
  const reader = new BinaryReader(message);
  while (reader.pos < reader.len) {
    const [field, type] = reader.tag();
    if (type === WireType.LengthDelimited) yield [field, reader.bytes()];
    else if (type === WireType.Bit32) yield [field, reader.float()];
    else if (type === WireType.Varint) yield [field, reader.int32()];
    else reader.skip(type);
  }
}

function readModel(bytes: Uint8Array): { pieces: [string, number][]; characterMap: Step[] } {
  const pieces: [string, number][] = [];
  let map: Field | undefined;
  for (const [field, message] of fieldsOf(bytes)) {
    const fields = field <= NORMALIZER ? new Map(fieldsOf(message as Uint8Array)) : undefined;
    if (field === PIECES)
      pieces.push([
        Buffer.from(fields!.get(PIECE_TEXT) as Uint8Array).toString(),
        Number(fields!.get(PIECE_SCORE) ?? 0),
      ]);
    if (field === NORMALIZER) map = fields!.get(CHARACTER_MAP);
    if (field === TRAINER && (fields!.get(MODEL_TYPE) ?? UNIGRAM) !== UNIGRAM)
      throw new InputError('bad-model', 'Only unigram SentencePiece models are read.', {
        remedy: 'Add a tokenizer.json to the model.',
      });
  }
  const precompiled = Buffer.from((map ?? []) as Uint8Array).toString('base64');
  return {
    pieces,
    characterMap: precompiled ? [{ type: 'Precompiled', precompiled_charsmap: precompiled }] : [],
  };
}

function unigram(vocab: [string, number][], normalizers: Step[]): TokenizerSpec {
  const metaspace = { type: 'Metaspace', replacement: '▁', prepend_scheme: 'always', split: true };
  return withSpecialTokens({
    normalizer: { type: 'Sequence', normalizers },
    pre_tokenizer: { type: 'Sequence', pretokenizers: [{ type: 'WhitespaceSplit' }, metaspace] },
    decoder: metaspace,
    model: { type: 'Unigram', unk_id: vocab.findIndex(([piece]) => piece === '<unk>'), vocab },
  });
}

/** From ALBERT's spiece.model. */
export function albertSpec(bytes: Uint8Array, config: Record<string, unknown>): TokenizerSpec {
  const { pieces, characterMap } = readModel(bytes);
  // ALBERT splits a comma from the digit before it, so pieces such as "1," must never win.
  const scored = pieces.map(([piece, score]): [string, number] => [
    piece,
    /\p{Nd},$/u.test(piece) ? score - 100 : score,
  ]);
  return unigram(scored, [
    ...['``', "''"].map((quotes) => ({ type: 'Replace', pattern: { String: quotes }, content: '"' })),
    ...(config.keep_accents ? [] : [{ type: 'NFKD' }, { type: 'StripAccents' }]),
    ...(config.do_lower_case === false ? [] : [{ type: 'Lowercase' }]),
    ...characterMap,
  ]);
}

/** From XLM-R's sentencepiece.bpe.model, whose first three pieces give way to four of fairseq's. */
export function xlmRobertaSpec(bytes: Uint8Array): TokenizerSpec {
  const { pieces, characterMap } = readModel(bytes);
  const free = (piece: string): [string, number] => [piece, 0];
  return unigram(
    [...['<s>', '<pad>', '</s>', '<unk>'].map(free), ...pieces.slice(3), free('<mask>')],
    characterMap,
  );
}
