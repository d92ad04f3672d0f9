// The variables of Python's huggingface_hub, with its meanings, so that both use one cache and one login.
import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';

export interface HubSettings {
  endpoint: string;
  cache: string;
  token?: string;
  isOffline: boolean;
  /** How long a download may stall before it is tried again. */
  stallMs: number;
}

/** A shell leaves a quoted `~`, or one from a .env file, as it is. */
const folderIn = (name: string): string | undefined =>
  process.env[name]?.replace(/^~(?=$|[\\/])/, () => homedir()) || undefined;

export async function hubSettings(): Promise<HubSettings> {
  const { HF_ENDPOINT, HF_TOKEN, HUGGING_FACE_HUB_TOKEN, HF_HUB_OFFLINE, HF_HUB_DOWNLOAD_TIMEOUT } =
    process.env;
  const home =
    folderIn('HF_HOME') ?? join(folderIn('XDG_CACHE_HOME') ?? join(homedir(), '.cache'), 'huggingface');
  const login = folderIn('HF_TOKEN_PATH') ?? join(home, 'token');
  const token = HF_TOKEN || HUGGING_FACE_HUB_TOKEN || (await readFile(login, 'utf8').catch(() => ''));
  const stallSeconds = Number(HF_HUB_DOWNLOAD_TIMEOUT);
  return {
    endpoint: (HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, ''),
    cache: folderIn('HF_HUB_CACHE') ?? folderIn('HUGGINGFACE_HUB_CACHE') ?? join(home, 'hub'),
    token: token.trim() || undefined,
    isOffline: /^(1|true|on|yes)$/i.test(HF_HUB_OFFLINE ?? ''),
    stallMs: stallSeconds > 0 ? Math.ceil(1000 * Math.min(stallSeconds, 86_400)) : 30_000,
  };
}
