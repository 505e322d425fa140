import { serviceSettings } from './settings.js';

/** Masks this process's credentials, and those in any address. */
export function maskSecrets(text: string, { secrets } = serviceSettings()): string {
  return secrets
    .reduce((rest, secret) => rest.replaceAll(secret, '***'), text)
    .replace(/(:\/\/)[^\s/]*@/g, '$1***@')
    .replace(/([?&][\w-]{0,40}(?:token|signature|credential|password|key)=)[^\s&]+/gi, '$1***');
}
