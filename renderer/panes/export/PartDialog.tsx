import type { ExportFormat } from '../../../engine/preview/export/types.ts';
import { plural } from '../../format.ts';
import { isStoppedReplay } from '../../store/exporting.ts';
import { ide, useIde } from '../../store/index.ts';
import { isStale, summaryOf } from '../../store/selectors.ts';
import { Button } from '../../ui/Button.tsx';
import { Dialog } from '../../ui/Dialog.tsx';

/** Asks before a partial or outdated preview is exported. It follows the preview, so one can wait here for the rest. */
export function PartDialog({ format }: { format: ExportFormat }) {
  const summary = useIde(summaryOf);
  const { closeDialog, exportEvents, runPreview } = ide();
  const fault = summary?.sample.error;
  const forgotten = summary?.sample.forgotten ?? 0;
  const isGrowing = useIde(({ sample }) => sample?.live !== undefined) && !summary?.sample.complete;
  const isStopped = useIde(isStoppedReplay);
  const isOutdated = useIde(isStale);
  const isWhole = summary?.status === 'done' && !fault && !forgotten && !isGrowing && !isStopped;
  const wholeTitle = isOutdated ? 'Export an outdated preview?' : 'Export the whole sample';
  const events = plural(summary?.ledger.read ?? 0, 'event');

  async function confirm(): Promise<void> {
    if (await exportEvents(format, !isWhole || isOutdated)) closeDialog();
  }

  return (
    <Dialog
      title={isWhole ? wholeTitle : 'Export a part of the sample?'}
      onClose={closeDialog}
      actions={
        <>
          <Button onClick={closeDialog}>Cancel</Button>
          {summary?.status === 'cancelled' && <Button onClick={runPreview}>Evaluate it all</Button>}
          <Button look="primary" onClick={confirm}>
            {isWhole ? 'Export' : 'Export this part'}
          </Button>
        </>
      }
    >
      <p className="count">
        {isWhole
          ? `The preview has covered all ${events}.`
          : `The preview ${forgotten ? 'holds only' : 'has covered only the first'} ${events}. The file would be made from those, and have "partial" in its name.`}
      </p>
      {forgotten > 0 && (
        <p data-tone="warning">It would lack the first {plural(forgotten, 'event')}, no longer held.</p>
      )}
      {isStopped && <p data-tone="warning">The replay was stopped before the end of its sample.</p>}
      {isOutdated && (
        <p data-tone="warning">
          The rules in the editor cannot run, so these events come from the last version that could. The file would have
          "outdated" in its name.
        </p>
      )}
      {isGrowing && <p>More may arrive until the tail or replay ends.</p>}
      {summary?.status === 'running' && !isGrowing && (
        <p>It is still running: wait here to export all of the sample.</p>
      )}
      {fault && <p data-tone="error">{fault}</p>}
    </Dialog>
  );
}
