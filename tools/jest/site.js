import { afterAll } from '@jest/globals';
import { once } from 'node:events';
import { createServer } from 'node:http';

const servers = [];
afterAll(() => servers.forEach((server) => server.close().closeAllConnections()));

/**
 * Starts a site on this machine, for one spec file. A route is a body, or a function of the response and of how
 * often its path has been asked for. `requests` lists each path with its time.
 */
export async function site(routes, host = '127.0.0.1') {
  const requests = [];
  const server = createServer(({ url: path }, response) => {
    requests.push({ path, time: Date.now() });
    const route = routes[path];
    if (typeof route === 'function')
      route(response, requests.filter((request) => request.path === path).length);
    else response.writeHead(route === undefined ? 404 : 200).end(route);
  });
  servers.push(server);
  await once(server.listen(0, host), 'listening');
  return { requests, url: (path = '') => `http://${host}:${server.address().port}${path}` };
}

/** A news page whose main text is `text`. */
export const page = (text, title = 'A story') => `<!doctype html><html><head><title>${title}</title>
<meta property="article:published_time" content="2020-06-03"><script>document.write('not text')</script></head>
<body><nav><a href="/">Home</a> <a href="/about">About us</a></nav><article><p>${text}</p></article></body></html>`;

export const sitemap = (addresses) =>
  `<?xml version="1.0"?><urlset>${addresses.map((address) => `<url><loc>${address}</loc></url>`).join('')}</urlset>`;
