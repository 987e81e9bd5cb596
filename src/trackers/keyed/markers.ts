const LEADING_COMMENTS = /^(?:<!--[^\n]*?-->(?:\n|$))*/;

/** The HTML comments that a text of ours begins with, and the rest. Joined, they are the text again. */
export function splitMarkers(body: string): { markers: string; text: string } {
  const markers = LEADING_COMMENTS.exec(body)?.[0] ?? "";
  return { markers, text: body.slice(markers.length) };
}
