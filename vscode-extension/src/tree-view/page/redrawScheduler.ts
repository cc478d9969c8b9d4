/**
 * Defers redraws while a pointer button is pressed. A browser drops a click whose element is
 * replaced between the press and the release, and a new layout would move the target of a drag.
 */

export class RedrawScheduler {
  private isDeferring = false;
  private pendingRedraw: (() => void) | undefined;
  private resumeTimer: number | undefined;

  /** Redraws resume `resumeDelayMs` after the release, or at a key press or a loss of focus. */
  constructor(resumeDelayMs = 0) {
    const handlePress = (): void => {
      clearTimeout(this.resumeTimer);
      this.resumeTimer = undefined;
      this.isDeferring = true;
    };
    // The timer also lets the `click` event, which follows `pointerup`, precede the redraw.
    const handleRelease = ({ buttons }: PointerEvent): void => {
      if (this.isDeferring && buttons === 0) {
        this.resumeTimer ??= window.setTimeout(this.resumeRedraws, resumeDelayMs);
      }
    };
    addEventListener("pointerdown", handlePress, { capture: true });
    // A native menu consumes `pointerup`, so a movement without a button also counts as a release.
    for (const type of ["pointerup", "pointercancel", "pointermove"] as const) {
      addEventListener(type, handleRelease, { capture: true });
    }
    addEventListener("keydown", this.resumeRedraws, { capture: true });
    addEventListener("blur", this.resumeRedraws);
  }

  /** Calls `redraw` now, or after the current press instead of any pending redraw. */
  scheduleRedraw(redraw: () => void): void {
    if (this.isDeferring) {
      this.pendingRedraw = redraw;
    } else {
      redraw();
    }
  }

  cancelRedraw(): void {
    this.pendingRedraw = undefined;
  }

  private readonly resumeRedraws = (): void => {
    const { pendingRedraw } = this;
    this.isDeferring = false;
    this.cancelRedraw();
    pendingRedraw?.();
  };
}
