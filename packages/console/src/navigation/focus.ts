/**
 * When the focused element leaves the page, the browser moves the focus to the body, and a screen
 * reader loses its place. This moves it to the nearest element around it that is still there.
 */
export function keepFocusNearby(): void {
  /** The element that last had the focus, and then its ancestors. */
  let path: HTMLElement[] = [];
  document.addEventListener("focusin", (event) => {
    path = event.composedPath().filter((target) => target instanceof HTMLElement);
  });

  const observer = new MutationObserver((records) => {
    const [focused] = path;
    if (focused === undefined || document.activeElement !== document.body) return;
    const removed = records.flatMap(({ removedNodes }) => [...removedNodes]);
    if (!removed.some((node) => node.contains(focused))) return;

    // A row that has only moved is still on the page, and gets the focus back itself.
    const nearest = path.find((element) => element.getClientRects().length > 0);
    if (nearest === undefined) return;
    if (nearest.tabIndex < 0) nearest.tabIndex = -1;
    nearest.focus({ preventScroll: true });
  });
  observer.observe(document.body, { childList: true, subtree: true });
}
