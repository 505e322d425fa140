const secretVariables = [
  'KARUM_API_TOKEN',
  'AWS_ACCESS_KEY_ID',
  'AWS_SECRET_ACCESS_KEY',
  'AWS_SESSION_TOKEN',
  'HF_TOKEN',
];

/** Masks this process's credentials, and those in any address. */
export function maskSecrets(text: string): string {
  return secretVariables
    .flatMap((name) => process.env[name] || [])
    .reduce((rest, secret) => rest.replaceAll(secret, '***'), text)
    .replace(/(:\/\/)[^\s/]*@/g, '$1***@')
    .replace(/([?&][\w-]{0,40}(?:token|signature|credential|password|key)=)[^\s&]+/gi, '$1***');
}
