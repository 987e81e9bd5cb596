import { GAP } from "../../reading/inert.js";

/**
 * GitLab runs a line such as `/merge` in any note or description, with the writer's rights. Its versions disagree on
 * what counts as quoted or as code, so every such line gets an invisible character before its slash. A path with a
 * second slash names no action, and stays fit to copy.
 */
const ACTION = /^([ \t]*)(?=\/\p{L}[^\s/]*(?:\s|$))/gmu;
const DEFUSED = new RegExp(`^([ \\t]*)${GAP}(?=/)`, "gm");

/** GitLab drops carriage returns before it looks for actions, so they are dropped here first. */
export const withoutQuickActions = (text: string): string => text.replaceAll("\r", "").replace(ACTION, `$1${GAP}`);

export const asWritten = (text: string): string => text.replace(DEFUSED, "$1");
