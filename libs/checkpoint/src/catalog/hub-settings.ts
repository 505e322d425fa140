import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

// The variables of Python's huggingface_hub, read as it reads them.

const first = (...names: string[]) => names.map((name) => process.env[name]?.trim()).find(Boolean);

const expand = (path: string) =>
  path
    .replace(/^~(?=$|[\\/])/, () => homedir())
    .replace(
      /\$(?:(\w+)|\{(\w+)\})/g,
      (whole, bare?: string, braced?: string) => process.env[bare ?? braced!] ?? whole,
    );

const home = () => first('HF_HOME') ?? join(first('XDG_CACHE_HOME') ?? '~/.cache', 'huggingface');

export const hubCache = (): string => expand(first('HF_HUB_CACHE', 'HUGGINGFACE_HUB_CACHE') ?? join(home(), 'hub'));
export const hubUrl = (): string => first('HF_ENDPOINT')?.replace(/\/+$/, '') ?? 'https://huggingface.co';
export const isOffline = (): boolean =>
  /^(1|on|yes|true)$/i.test(first('HF_HUB_OFFLINE', 'TRANSFORMERS_OFFLINE') ?? '');

/** From the environment, or the one that `hf auth login` saved. */
export function hubToken(): string | undefined {
  const saved = expand(first('HF_TOKEN_PATH') ?? join(home(), 'token'));
  return (
    first('HF_TOKEN', 'HUGGING_FACE_HUB_TOKEN') ?? (existsSync(saved) ? readFileSync(saved, 'utf8').trim() : undefined)
  );
}

/** How long the hub may be silent, in milliseconds. */
export function patience(request: 'ETAG' | 'DOWNLOAD'): number {
  return Math.min(1000 * (Number(first(`HF_HUB_${request}_TIMEOUT`)) || 10), 2 ** 31 - 1);
}

export function proxyFor(scheme: 'http' | 'https'): string | undefined {
  const proxy = first(`${scheme}_proxy`, `${scheme.toUpperCase()}_PROXY`, 'all_proxy', 'ALL_PROXY');
  return proxy && (proxy.includes('://') ? proxy : `http://${proxy}`);
}
