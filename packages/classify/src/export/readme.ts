const PYTHON = `\`\`\`python
import sys

folder = "path/to/this/folder"
sys.path.insert(0, folder)
from covtinet_model import Model

model = Model(folder)
for prediction in model.predict(["দেশে করোনা সংক্রমণ বাড়ছে", "The team won the match"]):
    print(prediction["label"], prediction["scores"])
\`\`\``;

const PLAIN_LOADERS = {
  hf: `Transformers also loads this folder by itself:

\`\`\`python
from transformers import pipeline

classify = pipeline("text-classification", "path/to/this/folder", truncation=True, top_k=None)
\`\`\``,
  onnx: `transformers.js also loads this folder by itself:

\`\`\`js
import { pipeline } from '@huggingface/transformers';

const classify = await pipeline('text-classification', 'path/to/this/folder');
\`\`\``,
};

interface Described {
  kind: string;
  format: 'hf' | 'onnx';
  /** The Python packages that its scorers import. */
  packages: string[];
  multiLabel: boolean;
  /** For a single transformer: whether it takes texts as they are written. */
  readsRawText?: boolean;
}

/** The page that goes with an export. */
export function readmeOf({ kind, format, packages, multiLabel, readsRawText }: Described): string {
  const paragraphs = [
    `# A text classifier (${kind.split(':')[0]}), exported by CovTiNet`,
    `\`pip install ${packages.join(' ')}\`, on Python 3.14 or later. Then:`,
    PYTHON,
    'Give texts as they are written. `covtinet_model` prepares them as in training, and its scores are calibrated\n' +
      'probabilities. `covtinet.json` lists the labels.',
    multiLabel && 'A text may have several labels, which `prediction["labels"]` lists.',
    readsRawText && PLAIN_LOADERS[format],
    readsRawText === false &&
      'This model learnt from prepared text, so a `pipeline` that is given raw text answers differently. Use the lines above.',
  ];
  return `${paragraphs.filter(Boolean).join('\n\n')}\n`;
}
