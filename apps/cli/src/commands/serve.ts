import { Argument, type Command } from 'commander';
import { serveOptions } from '#options';
import { withFlags } from '../flags.js';

export function addCommand(program: Command): void {
  withFlags(program.command('serve'), serveOptions)
    .description("run the whole service on this machine, or one of a cluster's services")
    .addArgument(
      new Argument('[role]', 'a service of the cluster at KARUM_REDIS_URL').choices(['api', 'worker', 'reducer']),
    )
    .action(async (role, flags) => (await import('../serve.js')).serve(role, flags));
}
