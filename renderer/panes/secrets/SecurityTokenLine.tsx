import { Line } from '../stores/Line.tsx';

export function SecurityTokenLine(props: { value: string; onChange(value: string): void }) {
  return (
    <Line wide label="Security token" type="password" placeholder="Only for temporary (STS) credentials" {...props} />
  );
}
