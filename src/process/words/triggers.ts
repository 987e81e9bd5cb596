import { OWN_MARKER } from "../../reading/markers.js";
import type { Loop } from "../loop.js";
import type { Trigger } from "../state/arming.js";
import { paragraphs } from "./markdown.js";

const CAUSES: Record<Trigger, string> = {
  label: "The label",
  assigned: "Assigning this to me",
  schedule: "The schedule",
  opened: "Opening this ticket",
};

export const triggerChangedNothing = (trigger: Trigger, loop: Loop, why: string): string =>
  `${CAUSES[trigger]} did not start ${loop.name}. ${why}`;

export const scheduledTicket = ({ name, on }: Loop, marker: string): string =>
  paragraphs(
    `${OWN_MARKER}\n${marker}`,
    on.schedule?.body,
    `Filed by the schedule of the loop ${name} (\`${on.schedule?.cron}\`, UTC).`,
  );

export const triggerWords = {
  notFiled: (loop: Loop, why: string) => `The scheduled ticket of ${loop.name} could not be filed. ${why}`,
  overCap: (loop: Loop, most: number) =>
    `${loop.name} has reached its cap on new tickets, ${most} an hour (loops.opened.perHour).`,
  overBudget: (loop: string, usd: number) =>
    `Today's budget of $${usd} for ${loop} on new tickets is spent (loops.opened.usdPerDay).`,
};
