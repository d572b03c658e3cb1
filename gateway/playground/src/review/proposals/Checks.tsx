import { Badge } from "../../ui/Badge";
import { words } from "../../ui/format";
import { Listing } from "../../ui/Listing";

export interface Check {
  severity: string;
  kind: string;
  subject: string | null;
  message: string;
}

export function isError({ severity }: Check): boolean {
  return severity === "error";
}

export function Checks({ label, checks }: { label: string; checks: Check[] }) {
  if (checks.length === 0) {
    return null;
  }
  return (
    <Listing
      label={label}
      items={checks}
      columns={[
        ["Check", ({ severity }) => <Badge value={severity} />],
        ["Subject", ({ subject, kind }) => [<code>{subject}</code>, <small>{words(kind)}</small>]],
        ["Message", ({ message }) => message],
      ]}
    />
  );
}
