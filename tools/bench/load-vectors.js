// Our side of the loading benchmark: reads a whole vector file and looks up one word.
import { readVectors } from '@covtinet/embeddings-core';

const [file, word] = process.argv.slice(2);
console.log((await readVectors(file)).get(word)[0]);
