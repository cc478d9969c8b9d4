/** The messages between the extension host and the page of the review view. */

import type { Review } from "../protocol";

export type HostMessage =
  | { kind: "review"; review: Review; baseName: string; fileName: string }
  | { kind: "notice"; text: string };

export type WebviewMessage =
  | { kind: "ready" }
  | { kind: "selectSentence"; index: number }
  | { kind: "revealChange" | "takeBase"; index: number };
