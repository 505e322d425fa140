import { Option } from 'commander';
import type { TokenizerName } from '#metrics';

// A record, so that the compiler keeps these names equal to the lib's, which `--help` must not load.
const uses: Record<TokenizerName, string> = { '13a': 'spaced scripts', zh: 'Chinese', char: 'any script' };

export function tokenizeOption(): Option {
  const described = Object.entries(uses).map(([name, use]) => `${name} for ${use}`);
  return new Option('--tokenize <name>', `how BLEU finds words: ${described.join(', ')}`)
    .choices(Object.keys(uses))
    .default('13a');
}
