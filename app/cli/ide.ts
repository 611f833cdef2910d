import type { Command } from 'commander';
import { parsePort } from './port.ts';

export function addIdeCommand(program: Command): void {
  program
    .command('ide')
    .description('serve the IDE to a browser')
    .argument('[dir]', 'a workspace or a job folder (default: the last workspace, or the sample jobs)')
    .option('--port <n>', 'the loopback port; 0 picks a free one', parsePort, 0)
    .option('--no-open', 'print the URL without opening a browser')
    .addHelpText('after', '\nExamples:\n  sluice ide\n  sluice ide ./pipelines --port 7400 --no-open')
    .action(async (folder: string | undefined, options: { port: number; open: boolean }) => {
      const { startStudio } = await import('../studio/server.ts');
      const studio = await startStudio({ folder, port: options.port });
      for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => void studio.close());
      console.log(studio.url);
      console.error('Sluice is running at that address. Ctrl+C stops it.');
      if (!options.open) return;
      const { default: open } = await import('open');
      await open(studio.url).catch(() => console.error('No browser could be opened; open the address yourself.'));
    });
}
