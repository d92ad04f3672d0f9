export const TASKS = ['bemoc', 'vitd', 'sib200', 'wnut', 'banking77', 'sentiment140'];

/** What makes a process read a task's vectors from the cache. */
export const cachedVectorsEnvironment = (task) => ({
  PANEL_TASK: task,
  NODE_OPTIONS: `--import=${new URL('cache-vectors.js', import.meta.url)}`,
});
