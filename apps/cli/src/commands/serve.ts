import { Argument, type Command } from 'commander';
import type { Role, ServeFlags } from '../serve.js';
import { wholeNumber } from '../whole-number.js';

export function addServeCommand(program: Command): void {
  program
    .command('serve')
    .description("run the whole service on this machine, or one of a cluster's services")
    .addArgument(
      new Argument('[role]', 'a service of the cluster at KARUM_REDIS_URL').choices(['api', 'worker', 'reducer']),
    )
    .option('--host <address>', 'where to listen; beyond loopback the API needs KARUM_API_TOKEN (default: 127.0.0.1)')
    .option('--port <n>', 'the port (default: 8080 for the API, any free one for the others)', wholeNumber)
    .option('--precision <name>', "for jobs that name none (default: int8; on one machine, the device's best)")
    .option('--max-file-bytes <n>', 'the largest input, unzipped (default: 500000000)', wholeNumber)
    .option('--device <name>', 'auto, cpu, cuda or webgpu (default: auto)')
    .option('--threads <n>', 'CPU threads (default: all)', wholeNumber)
    .action(async (role: Role | undefined, flags: ServeFlags) => {
      const { serve } = await import('../serve.js');
      await serve(role, flags);
    });
}
