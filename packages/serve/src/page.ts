// The page on which to try a text. It is the same for every model, and its script writes only text.
import { hash } from 'node:crypto';

const STYLE = `
:root { color-scheme: light dark; font: 1rem/1.5 system-ui, sans-serif; }
body { max-width: 42rem; margin: 2rem auto; padding: 0 1rem; }
textarea { box-sizing: border-box; width: 100%; margin: 0.25rem 0 0.5rem; padding: 0.5rem; font: inherit; }
button { padding: 0.3rem 1.2rem; font: inherit; }
blockquote { margin: 1.5rem 0 0; white-space: pre-wrap; opacity: 0.75; }
blockquote, td, h2 { overflow-wrap: anywhere; }
table, meter { width: 100%; }
td:nth-child(2) { width: 45%; }
td:last-child { width: 4rem; text-align: right; font-variant-numeric: tabular-nums; }
`;

const SCRIPT = `
const [form, quote, verdict, remark, table] =
  ['form', 'blockquote', 'h2', '#remark', 'table'].map((name) => document.querySelector(name));
const percent = (share) => (100 * share).toFixed(1) + '%';

function show({ label, labels = [label], familiarity, top }) {
  verdict.textContent = labels.join(', ') || 'No label applies';
  if (familiarity !== undefined)
    remark.textContent = 'More familiar to the model than ' + percent(familiarity) + ' of texts like those it learnt from.';
  for (const { label, score } of top) {
    const row = table.insertRow();
    row.insertCell().textContent = label;
    row.insertCell().append(Object.assign(document.createElement('meter'), { value: score }));
    row.insertCell().textContent = percent(score);
  }
}

form.addEventListener('submit', async (event) => {
  event.preventDefault();
  const { text, send } = form.elements;
  for (const part of [verdict, remark, table]) part.replaceChildren();
  quote.textContent = text.value;
  send.disabled = true;
  try {
    const response = await fetch('predict', {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ texts: [text.value], top: 10 }),
    });
    const { predictions, error } = await response.json();
    if (predictions) show(predictions[0]);
    else remark.textContent = error;
  } catch {
    remark.textContent = 'The server did not answer.';
  }
  send.disabled = false;
});
`;

export const PAGE = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Try the classifier</title>
<style>${STYLE}</style>
<h1>Try the classifier</h1>
<form>
  <label for="text">Text</label>
  <textarea id="text" name="text" rows="5" dir="auto" required autofocus></textarea>
  <button name="send">Classify</button>
</form>
<section aria-live="polite">
  <blockquote dir="auto"></blockquote>
  <h2></h2>
  <p id="remark"></p>
  <table></table>
</section>
<p><a href="openapi.json">The API, as an OpenAPI document</a></p>
<script type="module">${SCRIPT}</script>
</html>
`;

const only = (source: string): string => `'sha256-${hash('sha256', source, 'base64')}'`;

/** Its Content-Security-Policy. */
export const PAGE_POLICY = `default-src 'none'; script-src ${only(SCRIPT)}; style-src ${only(STYLE)}; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'`;
