export interface Peeked<Item> {
  head: Item[];
  /** Every item, those of `head` included. It can be read once. */
  all: AsyncGenerator<Item>;
  /** Frees what is behind the stream, even if `all` was never started. */
  close(): Promise<unknown>;
}

/** Reads ahead until `enough` says so or the stream ends, without losing anything. */
export async function peek<Item>(
  stream: AsyncIterable<Item>,
  enough: (head: Item[]) => boolean,
): Promise<Peeked<Item>> {
  const iterator = stream[Symbol.asyncIterator]();
  const close = async (): Promise<unknown> => iterator.return?.();
  const head: Item[] = [];
  for (let step; !enough(head) && !(step = await iterator.next()).done;) head.push(step.value);
  async function* replay(): AsyncGenerator<Item> {
    try {
      yield* head;
      for (let step; !(step = await iterator.next()).done;) yield step.value;
    } finally {
      await close();
    }
  }
  return { head, all: replay(), close };
}
