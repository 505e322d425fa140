import type { Command } from 'commander';

export function addCommand(program: Command): void {
  program
    .command('doctor')
    .description('check the devices, and the servers that the environment names')
    .option('--install-cuda', "first download ONNX Runtime's CUDA provider")
    .action(async (flags) => (await import('../doctor.js')).runDoctor(flags));
}
