import { requireKind, type Exported, type ExportRequest } from '@covtinet/classifiers-core';
import { InputError, labelKey, parseStored, type StoredModel } from '@covtinet/core';
import type { ExportFiles } from '@covtinet/core/node';
import { voteOptions } from '@covtinet/ensemble-voting/kind';
import { readdir, readFile } from 'node:fs/promises';
import { catalog } from '../catalog.js';
import { exportClassic, isClassic } from './export-classic.js';
import { readmeOf } from './readme.js';
import { splitsIntoWords, textRules } from './text-rules.js';

const PYTHON_PACKAGE = 'covtinet_model';
const PYTHON_SOURCE = new URL(`../../python/${PYTHON_PACKAGE}/`, import.meta.url);

/** What each Python scorer imports, beside numpy. */
function packagesFor({ scorer, format }: Exported['python']): string[] {
  if (format === 'hf') return ['torch', 'transformers'];
  if (scorer === 'trees' || scorer === 'ensemble') return [];
  return scorer === 'transformer' || scorer === 'encoder' ? ['onnxruntime', 'tokenizers'] : ['onnxruntime'];
}

interface Folder {
  files: ExportFiles;
  /** Of the model, and then of any members. */
  scorers: Exported['python'][];
}

async function exportVote(
  { manifest, members = [] }: StoredModel,
  request: ExportRequest,
): Promise<Exported & Pick<Folder, 'scorers'>> {
  if (request.format !== 'onnx')
    throw new InputError('bad-option', 'Transformers has no class for a blend or an ensemble.', {
      remedy: 'Set `format` to onnx.',
    });
  const { rule, weights = members.map(() => 1) } = parseStored(voteOptions, manifest.settings);
  const places = members.map((member) => {
    const keys = member.manifest.labels.map(labelKey);
    return manifest.labels.map((label) => keys.indexOf(labelKey(label)));
  });
  const folders = await Array.fromAsync(members, (member) => folderOf(member, request));
  const files = folders.flatMap((folder, index) =>
    Object.entries(folder.files).map(([name, content]) => [`member-${index + 1}/${name}`, content]),
  );
  return {
    files: Object.fromEntries(files),
    python: { scorer: 'ensemble', rule, weights, places, calibration: manifest.calibration },
    scorers: folders.flatMap(({ scorers }) => scorers),
  };
}

function exportKind(model: StoredModel, request: ExportRequest): Promise<Exported & Partial<Folder>> {
  const kind = requireKind(catalog.kinds, model.manifest.kind);
  if (model.members) return exportVote(model, request);
  if (isClassic(kind)) return exportClassic(model, request);
  if (kind.export) return kind.export(model, request);
  throw new InputError('bad-option', `A ${kind.name} model has no export.`, {
    remedy: 'Let other programs ask it through `covtinet serve`.',
  });
}

async function folderOf(model: StoredModel, request: ExportRequest): Promise<Folder> {
  request.signal?.throwIfAborted();
  const { labels, multiLabel, prior, training } = model.manifest;
  const { files, python, scorers = [] } = await exportKind(model, request);
  if (training?.unspaced && splitsIntoWords(python))
    throw new InputError(
      'bad-option',
      'This model learnt from a script without spaces, such as Chinese or Thai, which Python would split into other words.',
      { remedy: 'Let other programs ask it through `covtinet serve`.' },
    );
  return {
    files: { ...files, ...textRules(python), 'covtinet.json': { labels, multiLabel, prior, ...python } },
    scorers: [python, ...scorers],
  };
}

/** All that an export holds: the model's own files, the Python package that reads them, and a README. */
export async function exportFiles(model: StoredModel, request: ExportRequest): Promise<ExportFiles> {
  const { files, scorers } = await folderOf(model, request);
  for (const name of await readdir(PYTHON_SOURCE))
    if (name.endsWith('.py'))
      files[`${PYTHON_PACKAGE}/${name}`] = await readFile(new URL(name, PYTHON_SOURCE));
  const [{ scorer, reading, lexicon }] = scorers;
  files['README.md'] = readmeOf({
    kind: model.manifest.kind,
    format: request.format,
    packages: [...new Set(['numpy', ...scorers.flatMap(packagesFor)])],
    multiLabel: Boolean(model.manifest.multiLabel),
    readsRawText: scorer === 'transformer' ? reading?.normalize === 'none' && !lexicon : undefined,
  });
  return files;
}
