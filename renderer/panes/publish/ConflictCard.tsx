import type { MergeConflict, MergeSide } from '../../../engine/publish/merge-versions.ts';
import { Card } from './parts.tsx';

const SIDES = [
  ['ours', 'Keep yours'],
  ['theirs', 'Take theirs'],
] as const;

interface ConflictCardProps {
  conflict: MergeConflict;
  side: MergeSide | undefined;
  onChoose(side: MergeSide): void;
}

/** Both sides of a conflicting hunk or setting, as a choice between them. */
export function ConflictCard({ conflict, side, onChoose }: ConflictCardProps) {
  const { id, file, line, keyPath } = conflict;
  const location = [file, line === undefined ? keyPath : `line ${line}`].filter(Boolean).join(', ');
  return (
    <Card title={`Conflict in ${location}`}>
      <div className="conflict-sides">
        {SIDES.map(([value, label]) => (
          <label key={value}>
            <input type="radio" name={id} checked={side === value} onChange={() => onChoose(value)} />
            {label}
            {conflict[value].length > 0 ? (
              <code>{conflict[value].join('\n')}</code>
            ) : (
              <code className="faint">(no lines)</code>
            )}
          </label>
        ))}
      </div>
    </Card>
  );
}
