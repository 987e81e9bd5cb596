// biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal's codes open with ESC.
const TERMINAL_CODE = /\u001b(?:\[[0-?]*[ -/]*[@-~]|\][^\u0007\u001b\n]{0,2000}(?:\u0007|\u001b\\)|[()][0-~]|[0-~])/g;

/** Text without the codes by which a program colours a terminal or moves its cursor. */
export const withoutCodes = (text: string): string => text.replace(TERMINAL_CODE, "");
