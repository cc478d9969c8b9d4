/** The messages between the extension host and the search view's webview. */

import type { Location } from "vscode-languageclient/node";

import type { Picture, SearchHit, SearchParams, SearchResult } from "../protocol";

/** The content of the view's form. */
export type SearchInput = Omit<SearchParams, "searchId">;

export type HostMessage =
  | { kind: "query"; query: string }
  | { kind: "history"; queries: string[] }
  | { kind: "progress"; hits: SearchHit[] }
  | { kind: "result"; result: SearchResult }
  | { kind: "notice"; text: string }
  | { kind: "tree"; requestId: number; picture: Picture | undefined };

export type WebviewMessage =
  | { kind: "ready" }
  | { kind: "search"; input: SearchInput }
  | { kind: "remember" }
  | { kind: "rewrite" }
  | { kind: "saveLint" }
  | { kind: "open"; location: Location }
  | { kind: "tree"; requestId: number; location: Location };
