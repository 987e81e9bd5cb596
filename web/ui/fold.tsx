import { type ReactNode, type Ref, useState } from "react";
import { Icon } from "./icon.js";

interface Props {
  ref?: Ref<HTMLDetailsElement>;
  summary: ReactNode;
  className?: string;
  startsOpen?: boolean;
  children: ReactNode;
}

/** Its content is not drawn until it is opened, which keeps a long diff or transcript light. */
export function Fold({ ref, summary, className = "", startsOpen = false, children }: Props) {
  const [open, setOpen] = useState(startsOpen);
  return (
    <details
      ref={ref}
      className={`fold ${className}`}
      open={open}
      onToggle={(event) => event.target === event.currentTarget && setOpen(event.currentTarget.open)}
    >
      <summary>
        <Icon name="right" />
        {summary}
      </summary>
      {open && children}
    </details>
  );
}
