import { BlockList, isIP } from 'node:net';

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet('127.0.0.0', 8);
LOOPBACK.addAddress('::1', 'ipv6');

export const isLoopback = (address: string): boolean =>
  LOOPBACK.check(address, isIP(address) === 6 ? 'ipv6' : 'ipv4');

/**
 * Whether to answer a request that names this host. Any web page can point a name of its own at this machine, and
 * then read the answers. It cannot do so with an IP address or localhost.
 */
export function isOwnHost(hostname: string, allowed: readonly string[]): boolean {
  const name = hostname.toLowerCase();
  return (
    name === 'localhost' ||
    isIP(name.replace(/^\[(.*)\]$/, '$1')) !== 0 ||
    allowed.some((one) => one.toLowerCase() === name)
  );
}
