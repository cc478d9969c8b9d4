/** The messages between the tree view's panel and its page. */

import type { Location, Position } from "vscode-languageclient";

import type {
  EditEffect,
  EditParams,
  LabelsParams,
  RankedLabel,
  Status,
  Target,
  TargetsParams,
  TreeView,
} from "../protocol";

/** The sentence at the tracked position, or the reason why there is none. */
export type ViewMessage =
  { kind: "sentence"; view: TreeView; cursor: Position } | { kind: "notice"; text: string };

/** The requests of the webview. The host handles one at a time. */
export interface HostRequests {
  edit(params: EditParams): Promise<{ effect: EditEffect; message: ViewMessage }>;
  targets(params: TargetsParams): Promise<Target[]>;
  labels(params: LabelsParams): Promise<RankedLabel[]>;
  /** Moves to the next unfinished sentence. The result is `null` if there is none. */
  nextUnfinished(params: null): Promise<ViewMessage | null>;
  history(command: "undo" | "redo"): Promise<ViewMessage>;
  save(params: null): Promise<unknown>;
}

export interface ResponseMessage {
  kind: "response";
  id: number;
  result?: unknown;
  error?: string;
}

export interface ExportMessage {
  kind: "export";
  svg: string;
  /** The source text of the tree. It is absent unless the tree is the sentence's annotation. */
  sentence: Location | undefined;
}

/** A message from the extension host to the webview. */
export type HostMessage =
  | ViewMessage
  | ResponseMessage
  | { kind: "training"; history: Status[] }
  | { kind: "keys"; overrides: Record<string, unknown> };

/** A message from the webview to the extension host. */
export type WebviewMessage =
  | { kind: "loaded" }
  | { kind: "select"; location: Location }
  | ExportMessage
  | { kind: "request"; id: number; method: keyof HostRequests; params: unknown };
