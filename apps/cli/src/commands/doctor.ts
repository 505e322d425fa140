import type { Command } from 'commander';

export function addDoctorCommand(program: Command): void {
  program
    .command('doctor')
    .description('check the devices, and the servers that the environment names')
    .option('--install-cuda', "first download ONNX Runtime's CUDA provider")
    .action(async (flags: { installCuda?: boolean }) => {
      if (flags.installCuda) (await import('#engine')).installCuda();
      const { runDoctor } = await import('../doctor.js');
      await runDoctor();
    });
}
