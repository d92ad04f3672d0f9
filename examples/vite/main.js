/* global document */
import { open } from '@covtinet/runtime';

const input = document.querySelector('textarea');
const output = document.querySelector('output');

try {
  // Vite copies a file that is named in this way into the build.
  const model = await open(new URL('./model.covtinet', import.meta.url));
  input.addEventListener('input', async () => {
    const [{ label, scores }] = await model.predict([input.value]);
    output.textContent = input.value.trim() && `${label} (${Math.round(100 * scores[label])}%)`;
  });
  input.disabled = false;
  output.textContent = '';
} catch (error) {
  output.textContent = error.message;
}
