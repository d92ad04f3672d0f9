import { describe, expect, test } from '@jest/globals';
import { load } from '@covtinet/classify';
import { once } from 'node:events';
import { request } from 'node:http';
import { connect } from 'node:net';
import { json } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { z } from 'zod';
import { inRepository } from '../../../tools/jest/sample.js';
import { isLoopback } from './hosts.js';
import { serve } from './index.js';

const fixture = (name) => load(inRepository(`packages/classify/fixtures/${name}`), { threads: 1 });

/** Unlike `fetch`, this may set the Host header. */
async function ask(url, path, { body, headers, signal } = {}) {
  const sent = request(url + path, {
    method: body === undefined ? 'GET' : 'POST',
    headers: { 'content-type': 'application/json', ...headers },
    signal,
  });
  const [response] = await once(sent.end(body), 'response');
  return { status: response.statusCode, headers: response.headers, body: await json(response) };
}
const predict = (url, body, options) => ask(url, '/predict', { body: JSON.stringify(body), ...options });

/** A model that answers when the test lets it. */
function heldModel() {
  const gate = Promise.withResolvers();
  const calls = [];
  return {
    kind: 'held',
    labels: ['a', 'b'],
    calls,
    release: gate.resolve,
    async called(times) {
      while (calls.length < times) await setTimeout(2);
    },
    async predict(texts, options) {
      calls.push(options);
      await gate.promise;
      return texts.map(() => ({ label: 'a', scores: { a: 1, b: 0 } }));
    },
  };
}
const readyModel = () => {
  const model = heldModel();
  model.release();
  return model;
};

test('overlapping requests each get their own predictions, as the OpenAPI document describes them', async () => {
  await using model = await fixture('format-2/svm');
  await using server = await serve(model, { port: 0 });
  expect(server.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
  const words = ['করোনা', 'টিকা', 'খেলা', 'বৃষ্টি', '', 'হাসপাতালে'];
  const bodies = Array.from({ length: 40 }, (_, at) => ({
    texts: words.slice(at % 7).map((word) => `${word} ${words[at % 5]}`),
    ...(at % 2 && { top: 1 }),
    ...(at % 3 && { abstain: 0.3 }),
  }));
  const answers = await Promise.all(bodies.map((body) => predict(server.url, body)));
  const { post } = (await ask(server.url, '/openapi.json')).body.paths['/predict'];
  const schemaOf = ({ content }) => z.fromJSONSchema(content['application/json'].schema);
  for (const [at, { texts, ...options }] of bodies.entries()) {
    expect(answers[at].body).toEqual({ predictions: await model.predict(texts, options) });
    expect(schemaOf(post.requestBody).safeParse(bodies[at]).error).toBeUndefined();
    expect(schemaOf(post.responses[200]).safeParse(answers[at].body).error).toBeUndefined();
  }
  expect((await ask(server.url, '/health')).body).toEqual({
    status: 'ok',
    kind: 'svm',
    labels: model.labels,
  });
});

test.each([
  ['broken JSON', '{"texts": [', 400, 'not JSON'],
  ['no body', '', 400, 'not JSON'],
  ['null', 'null', 400, 'expected object'],
  ['a bare list', '["a"]', 400, '{"texts": ["a text"]}'],
  ['one string', '{"texts": "a"}', 400, 'texts: '],
  ['a number among the texts', '{"texts": ["a", 1]}', 400, 'texts.1: '],
  ['an unknown key', '{"texts": [], "tpo": 1}', 400, 'tpo'],
  ['a key of the prototype', '{"texts": [], "__proto__": {"top": 1}}', 400, '__proto__'],
  ['a bad option', '{"texts": [], "top": 0}', 400, 'top: '],
  ['deep nesting', `{"texts": [${'['.repeat(900)}${']'.repeat(900)}]}`, 400, 'texts.0: '],
  ['Latin-1', Buffer.from('{"texts": ["café"]}', 'latin1'), 400, 'not UTF-8'],
  ['too many texts', '{"texts": ["", "", "", ""]}', 413, 'may hold 3 texts'],
  ['too many bytes', JSON.stringify({ texts: ['ক'.repeat(700)] }), 413, 'over 2000 bytes'],
])('%s is refused, and never reaches the model', async (_, body, status, message) => {
  const model = readyModel();
  await using server = await serve(model, { port: 0, maxTexts: 3, maxBody: '2kB' });
  for (const headers of [{}, { 'transfer-encoding': 'chunked' }]) {
    const answer = await ask(server.url, '/predict', { body, headers });
    expect(answer).toMatchObject({ status, body: { error: expect.stringContaining(message) } });
  }
  expect(model.calls).toEqual([]);
});

test('a byte order mark and a charset are taken, but not what another site could send', async () => {
  await using server = await serve(readyModel(), { port: 0 });
  const post = (type, body = '{"texts": ["a"]}') =>
    ask(server.url, '/predict', { body, headers: { 'content-type': type, origin: 'https://example.com' } });
  const { status, headers } = await post('application/json; charset=utf-8', '\ufeff{"texts": ["a"]}');
  expect([status, headers['access-control-allow-origin']]).toEqual([200, undefined]);
  for (const type of ['text/plain', 'application/x-www-form-urlencoded'])
    expect(await post(type)).toMatchObject({ status: 415, body: { error: expect.stringContaining('JSON') } });
  expect(await ask(server.url, '/predict')).toMatchObject({
    status: 404,
    body: { error: expect.any(String) },
  });
});

test('on loopback, it answers under no name but localhost and those allowed', async () => {
  await using server = await serve(readyModel(), { port: 0, allowHost: ['Models.example.org'] });
  await using plain = await serve(readyModel(), { port: 0 });
  const statusOf = async ({ url }, host) => (await ask(url, '/health', { headers: { host } })).status;
  for (const host of ['localhost:8000', 'LOCALHOST', '127.0.0.1:1', '[::1]:8000', 'models.example.org'])
    expect([host, await statusOf(server, host)]).toEqual([host, 200]);
  for (const host of ['example.com', 'localhost.example.com', '127.0.0.1.example.com'])
    expect([host, await statusOf(server, host), await statusOf(plain, host)]).toEqual([host, 403, 403]);
  const addresses = ['127.0.0.2', '::1', '::ffff:127.0.0.1', '0.0.0.0', '::', '192.0.2.1'];
  expect(addresses.map(isLoopback)).toEqual([true, true, true, false, false, false]);
});

test('a full queue gives 503 until it has room, and the health check goes on', async () => {
  const model = heldModel();
  await using server = await serve(model, { port: 0, maxQueue: 2 });
  const waiting = [predict(server.url, { texts: ['a'] }), predict(server.url, { texts: ['b'] })];
  await model.called(2);
  expect(await predict(server.url, { texts: ['c'] })).toMatchObject({
    status: 503,
    headers: { 'retry-after': '1' },
  });
  expect((await ask(server.url, '/health')).status).toBe(200);
  model.release();
  expect((await Promise.all(waiting)).map(({ status }) => status)).toEqual([200, 200]);
  expect((await predict(server.url, { texts: ['d'] })).status).toBe(200);
});

test('the model is told when a client leaves', async () => {
  const model = heldModel();
  await using server = await serve(model, { port: 0 });
  const client = new AbortController();
  const asked = predict(server.url, { texts: ['a'] }, { signal: client.signal }).catch(({ name }) => name);
  await model.called(1);
  client.abort();
  await once(model.calls[0].signal, 'abort');
  expect(await asked).toBe('AbortError');
  model.release();
});

test('closing answers the requests that have begun, and waits for no idle connection', async () => {
  const model = heldModel();
  const stop = new AbortController();
  const server = await serve(model, { port: 0, signal: stop.signal });
  const silent = connect(Number(new URL(server.url).port), '127.0.0.1').resume();
  await once(silent, 'connect');
  const begun = predict(server.url, { texts: ['a'] });
  await model.called(1);
  stop.abort();
  await once(silent, 'close');
  model.release();
  expect(await begun).toMatchObject({ status: 200, headers: { connection: 'close' } });
  await server.closed;
  await expect(ask(server.url, '/health')).rejects.toMatchObject({ code: 'ECONNREFUSED' });
}, 20_000);

describe('faults', () => {
  test("the model's own go to the operator, and not to the client", async () => {
    const notes = [];
    const model = { ...readyModel(), predict: () => Promise.reject(new Error('/home/secret')) };
    await using server = await serve(model, { port: 0, maxQueue: 1, onProgress: (one) => notes.push(one) });
    for (const text of ['a', 'b'])
      expect(await predict(server.url, { texts: [text] })).toMatchObject({
        status: 500,
        body: { error: 'The server failed.' },
      });
    expect(notes[0].message).toContain('/home/secret');
  });

  test('an option that the model cannot honour is the client’s', async () => {
    await using model = await fixture('format-1/svm');
    await using server = await serve(model, { port: 0 });
    expect(await predict(server.url, { texts: ['a'], abstain: 0.1 })).toMatchObject({
      status: 400,
      body: { error: expect.stringContaining('no familiarity') },
    });
  });

  test('a port that is taken, or an empty host, is named', async () => {
    await using server = await serve(readyModel(), { port: 0 });
    const port = Number(new URL(server.url).port);
    await expect(serve(readyModel(), { port })).rejects.toThrow(`127.0.0.1:${port}: Another program`);
    await expect(serve(readyModel(), { host: '' })).rejects.toThrow('`host`');
  });
});
