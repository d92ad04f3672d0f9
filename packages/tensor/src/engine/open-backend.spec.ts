import { afterEach, expect, jest, test } from '@jest/globals';
import ort from 'onnxruntime-node';
import { openBackend } from './open-backend.js';

afterEach(() => jest.restoreAllMocks());

/** A CUDA provider that computes on the CPU. Like the real one, it misses cuDNN only when an LSTM runs. */
function pretendCuda({ hasCudnn }) {
  const create = ort.InferenceSession.create.bind(ort.InferenceSession);
  jest.spyOn(ort.InferenceSession, 'create').mockImplementation(async (model, options) => {
    const session = await create(model, { ...options, executionProviders: ['cpu'] });
    if (!hasCudnn && Buffer.from(model).includes('LSTM'))
      session.run = () => Promise.reject(new Error('cuDNN is unavailable'));
    return session;
  });
}

test('CUDA without cuDNN is refused when it is opened, with the remedy', async () => {
  pretendCuda({ hasCudnn: false });
  await expect(openBackend({ device: 'cuda' })).rejects.toThrow(/cuDNN is unavailable.*cuDNN 9/);
});

test('CUDA with cuDNN opens', async () => {
  pretendCuda({ hasCudnn: true });
  expect((await openBackend({ device: 'cuda' })).device).toBe('cuda');
});
