import { useLayoutEffect, useRef } from "react";

/** By visit: how far down the person was, and the link by which they left. */
const places = new Map<number, { top: number; href?: string | null }>();
history.scrollRestoration = "manual";

/** A new visit starts at the top of the element that is given this ref. Going back returns to where the person was. */
export function usePlace(visit: number) {
  const main = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const { top = 0, href } = places.get(visit) ?? {};
    const links = [...(main.current?.querySelectorAll("a") ?? [])];
    (links.find((link) => link.getAttribute("href") === href) ?? main.current)?.focus({ preventScroll: true });
    scrollTo(0, top);

    const left = new AbortController();
    const remember = () => {
      if (history.state?.visit !== visit) return;
      places.set(visit, { top: scrollY, href: document.activeElement?.getAttribute("href") });
    };
    for (const event of ["scroll", "click"]) addEventListener(event, remember, { signal: left.signal });
    return () => left.abort();
  }, [visit]);
  return main;
}
