import { type ComponentProps, type ReactNode, useId } from "react";
import { Inline } from "../text/markdown.js";

interface FieldProps {
  label: string;
  hint?: string;
  children: (control: { id: string; "aria-describedby"?: string }) => ReactNode;
}

export function Field({ label, hint, children }: FieldProps) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {children({ id, "aria-describedby": hint && `${id}-hint` })}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

interface ChoiceProps extends ComponentProps<"input"> {
  type: "checkbox" | "radio";
  value: string;
  label?: string;
  hint?: string | null;
}

export function Choice({ label, hint, ...input }: ChoiceProps) {
  return (
    <label className="choice">
      <input {...input} />
      <span>
        {label ?? input.value}
        {hint && (
          <small>
            <Inline text={hint} />
          </small>
        )}
      </span>
    </label>
  );
}
