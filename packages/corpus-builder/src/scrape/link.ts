import type { Reply } from './request.js';

/** `mayBePrivate` holds for what the user named, and for what a private page led to. */
export interface Link {
  url: URL;
  mayBePrivate: boolean;
}

export type Page = Reply & { url: URL };

/** The link that `address` makes, if it is to the web. */
export function linkTo(address: string, from?: Pick<Page, 'url' | 'isPrivate'>): Link | undefined {
  const url = URL.canParse(address.trim(), from?.url.href) ? new URL(address.trim(), from?.url) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) return undefined;
  url.hash = '';
  return { url, mayBePrivate: from?.isPrivate ?? true };
}
