// Treewright's extensions to the Language Server Protocol.
// Generated from server/src/lsp/protocol. To update it, run:
// UPDATE_PROTOCOL=1 cargo test --bin treewright typescript

import {
  type CodeAction,
  type Location,
  NotificationType,
  type Position,
  type Range,
  RequestType,
  type TextDocumentPositionParams,
  type VersionedTextDocumentIdentifier,
  type WorkspaceEdit,
} from "vscode-languageclient/node";

/**
 * The `experimental` client capabilities that the server recognizes.
 */
export type ExperimentalCapabilities = {
/**
 * The client handles `treewright/status`.
 */
statusNotification: boolean,
/**
 * The client renders SVG `data:` images in Markdown hovers.
 */
hoverImages: boolean,
/**
 * The client implements the command `treewright.saveDocument`.
 */
saveDocumentCommand: boolean, };

/**
 * The client settings that the server reads.
 */
export type ClientSettings = { hints: HintSettings, background: BackgroundSettings, };

/**
 * The kinds of inlay hint to show. An omitted kind is shown, except for `alignment`.
 */
export type HintSettings = {
/**
 * Each sentence's verdict, confidence and tree.
 */
sentence: boolean,
/**
 * The parser's prediction, where it differs from a finished annotation.
 */
disagreement: boolean,
/**
 * The predicted classes, actions and arcs, where the annotation has none.
 */
proposal: boolean,
/**
 * The top of the stack, after each row that builds structure.
 */
stack: boolean,
/**
 * Spaces that align the columns of CoNLL-U.
 */
alignment: boolean, };

/**
 * The kinds of background work to run. An omitted kind runs.
 */
export type BackgroundSettings = {
/**
 * Training, without which there is no model and no audit.
 */
training: boolean,
/**
 * The audit, and the calibration of confidences.
 */
audit: boolean,
/**
 * The sentence encoder, which makes the parses of new sentences more accurate.
 */
encoder: boolean, };

/**
 * The first argument of `treewright.server.waive`. It has no text position, so it stays valid after
 * an edit.
 */
export type WaiverTarget = {
/**
 * The file that has the finding.
 */
uri: string,
/**
 * The finding's code.
 */
code: string,
/**
 * The waiver's `sentence` key.
 */
sentence: string,
/**
 * The waiver's `at` key: the position in the sentence.
 */
at: string, };

/**
 * The format of a corpus, or `cdp` for a template grammar.
 */
export type Format = "wca" | "brackets" | "conllu" | "cdp";

/**
 * The phase of training. An `idle` corpus is not trained, because none of its files is open or
 * training is turned off. After `failed`, training restarts at the next save. After `removed`, the
 * corpus no longer exists and the client discards its status.
 */
export type TrainingState = "idle" | "training" | "ready" | "failed" | "removed";

/**
 * The training status of a corpus or template grammar. The counts are those of the action rules.
 */
export type StatusParams = { state: TrainingState,
/**
 * The number of rule occurrences.
 */
rules: number,
/**
 * The maximum number of occurrences that a network can predict correctly.
 */
reachable: number,
/**
 * The number of occurrences that are verified to be predicted correctly. After a save, it
 * keeps its last value until the next verification.
 */
correct: number, contradictions: number,
/**
 * The lowest epsilon level that the weights are verified to meet.
 */
epsilon: number | null, epochs: number,
/**
 * One line that states the accuracy on held-out sentences, and whether an encoder is in training.
 */
heldOut?: string,
/**
 * The display name.
 */
corpus: string,
/**
 * The URI of the corpus's directory, or of its only file.
 */
root: string | null, format: Format,
/**
 * The additional file extensions in the corpus's settings, in lower case and without the dot.
 */
extensions: Array<string>, };

/**
 * Requests the changes from `base` to the document at `uri`.
 */
export type ReviewParams = { uri: string, base: ReviewBase,
/**
 * The changed sentence to select. An index past the end selects the last.
 */
sentenceIndex: number, };

/**
 * The other version: the same file at a git revision, or another file.
 */
export type ReviewBase = { "revision": string } | { "uri": string };

/**
 * The changed sentences of a document.
 */
export type Review = {
/**
 * The version of the document that the ranges refer to, if it is open.
 */
version: number | null, sentences: Array<ChangedSentence>, selected: SelectedSentence | null, };

/**
 * An entry of the list of changed sentences.
 */
export type ChangedSentence = { title: string, changeCount: number, };

/**
 * The trees of a changed sentence as SVG, and its changes. A split sentence has several trees.
 */
export type SelectedSentence = { index: number, baseTrees: Array<string>, trees: Array<string>, changes: Array<ReviewChange>, };

/**
 * One change of annotation.
 */
export type ReviewChange = { description: string, range: Range,
/**
 * The edits that take the side of the base.
 */
edits: { range: Range; newText: string }[],
/**
 * The reason why there are no edits.
 */
refusal: string | null, };

/**
 * The trees, derivations and contradictions of one sentence.
 */
export type TreeView = { range: Range,
/**
 * The first and last words of the sentence.
 */
title: string, annotated: Picture,
/**
 * The parser's tree. If there is none, `annotated.note` gives the reason.
 */
parsed: Picture | null,
/**
 * The tree to edit. There is none for a template grammar or a partly drawn sentence.
 */
editable: EditableTree | null, errors: Array<SentenceError>, contradictions: Array<Contradiction>, };

/**
 * A syntax error in the sentence.
 */
export type SentenceError = { range: Range, message: string, };

/**
 * A rendered tree, with the source range of each word and node.
 */
export type Picture = { heading: string, note: string,
/**
 * The file that contains the ranges.
 */
uri: string,
/**
 * A complete SVG document.
 */
svg: string,
/**
 * Indexed by the SVG's `data-word` attributes.
 */
words: Array<Part>,
/**
 * Indexed by the SVG's `data-node` and `data-edge` attributes.
 */
nodes: Array<Part>, focus: PartId | null, steps: Array<Step>,
/**
 * The index of the step at the cursor.
 */
step: number | null, };

/**
 * A half-open range of word indices.
 */
export type Words = [number, number];

/**
 * A drawn node or edge.
 */
export type Part = { kind: "word" | "phrase" | "arc" | "emptyElement" | "multiwordToken" | "enhancedArc" | "coindexLink",
/**
 * The ID of the node in the picture's tree, or of the target of the edge.
 */
id: number,
/**
 * The ID of the nearest drawn ancestor, or of the source of the edge. The sentence is 0.
 */
parent: number | null,
/**
 * The lemma, XPOS, features, gloss and antecedent of the node, which may be empty.
 */
details: string, range: Range, words: Words,
/**
 * The index of the step that shifts the word or completes the node.
 */
step: number | null, };

/**
 * An index into the `words` or the `nodes` of a picture.
 */
export type PartId = { kind: "word" | "node", index: number, };

/**
 * One step of a derivation, with the parser state before it.
 */
export type Step = { action: string,
/**
 * The top item is last.
 */
stack: Items, input: Items, choices: Array<Choice>, };

/**
 * The items of the stack or the input that are within the window.
 */
export type Items = { items: Array<Item>,
/**
 * The number of items outside the window.
 */
more: number, };

/**
 * A word or a completed subtree.
 */
export type Item = { label: string, text: string, words: Words, };

/**
 * A candidate action at a step.
 */
export type Choice = { action: string,
/**
 * The network's output, from 0 to 1.
 */
output: number | null,
/**
 * `output`, formatted for display.
 */
percentage: string | null,
/**
 * The number of times that the corpus has the action at this window.
 */
count: number,
/**
 * Whether the derivation applies the action.
 */
taken: boolean, };

/**
 * A contradiction finding, with this sentence and the conflicting one.
 */
export type Contradiction = { range: Range, severity: "error" | "warning" | "information", message: string, sides: [Picture, Picture], };

/**
 * The tree that `treewright/edit` changes: the proposal if there is one, or else the annotation.
 */
export type EditableTree = {
/**
 * The version of the document.
 */
version: number,
/**
 * A hash of the sentence's text. Equal fingerprints imply equal node IDs.
 */
fingerprint: string,
/**
 * A position in the sentence that no operation moves.
 */
position: Position,
/**
 * Whether the IDs are those of the picture `parsed`, and not of `annotated`.
 */
isProposal: boolean, format: Format, hasDependencies: boolean,
/**
 * In document order.
 */
nodes: Array<EditableNode>,
/**
 * Sorted by node.
 */
differences: Array<Difference>, };

/**
 * A word, phrase, empty element or multiword token.
 */
export type EditableNode = { id: number, kind: "word" | "phrase" | "arc" | "emptyElement" | "multiwordToken" | "enhancedArc" | "coindexLink",
/**
 * The head, or the nearest drawn ancestor. The sentence is 0.
 */
parent: number | null, words: Words,
/**
 * The ID column of a row, or the number of a word.
 */
number: string,
/**
 * The text of a leaf or token.
 */
text: string,
/**
 * The value of the attribute `label`.
 */
label: string,
/**
 * The name and value of each attribute.
 */
attributes: Array<[string, string]>,
/**
 * The head and relation of each enhanced arc to the node.
 */
enhancedArcs: Array<[number, string]>,
/**
 * The parser's confidence in the phrase or arc, or `null` if its tree lacks that.
 */
confidence: number | null, };

/**
 * The parser's choice at a node where it differs.
 */
export type Difference = { id: number,
/**
 * The parser's relation or phrase label, or `null` if it has no such phrase.
 */
label: string | null,
/**
 * The parser's head.
 */
head: number | null,
/**
 * The words of a phrase that the annotation lacks.
 */
words: Words | null, confidence: number | null, };

/**
 * Identifies the tree that the nodes of a request belong to.
 */
export type TreeReference = { textDocument: VersionedTextDocumentIdentifier,
/**
 * The `fingerprint` of a displayed tree. With it, an unfinished sentence is its proposal.
 */
fingerprint?: string, };

/**
 * A position in the label or row of a node. With `id`, any position in the node's sentence.
 */
export type NodeReference = { line: number, character: number, id?: number, };

export type EditParams = { operation: Operation, textDocument: VersionedTextDocumentIdentifier,
/**
 * The `fingerprint` of a displayed tree. With it, an unfinished sentence is its proposal.
 */
fingerprint?: string, };

/**
 * A change to a tree. Where a whole sentence is meant, `node` is any of its nodes.
 */
export type Operation = { "kind": "reattach", node: NodeReference, parent: NodeReference | null, } | { "kind": "wrap", first: NodeReference, last: NodeReference, label: string, } | { "kind": "unwrap", node: NodeReference, } | { "kind": "setAttribute", node: NodeReference, name: string, value: string | null, } | { "kind": "toggleFunctionTag", node: NodeReference, tag: string, } | { "kind": "insertEmptyElement", node: NodeReference, after: boolean, form: string, label: string | null, } | { "kind": "deleteEmptyElement", node: NodeReference, } | { "kind": "coindex", node: NodeReference, antecedent: NodeReference, } | { "kind": "addEnhancedArc", node: NodeReference, head: NodeReference | null, relation: string, } | { "kind": "removeEnhancedArc", node: NodeReference, head: NodeReference | null, relation: string, } | { "kind": "splitWord", node: NodeReference, forms: Array<string>, } | { "kind": "mergeWords", first: NodeReference, last: NodeReference, } | { "kind": "makeMultiwordToken", first: NodeReference, last: NodeReference, form: string, } | { "kind": "splitSentence", node: NodeReference, } | { "kind": "mergeSentences", node: NodeReference, } | { "kind": "acceptNode", node: NodeReference, } | { "kind": "reparse", node: NodeReference, pinned: Array<NodeReference>, } | { "kind": "acceptSentence", node: NodeReference, };

/**
 * The effect of an operation on its tree.
 */
export type EditEffect = { title: string,
/**
 * For each node ID, the ID after the edit, or `null` if the node is deleted.
 */
newIds: Array<number | null>,
/**
 * The ID of the first phrase, empty element or multiword token that the edit creates.
 */
createdId: number | null, };

export type TargetsParams = { node: NodeReference, textDocument: VersionedTextDocumentIdentifier,
/**
 * The `fingerprint` of a displayed tree. With it, an unfinished sentence is its proposal.
 */
fingerprint?: string, };

/**
 * A legal parent. The root of a dependency tree has the parent 0.
 */
export type Target = { id: number, probability: number | null, };

export type LabelsParams = { field: "label" | "class" | "functionTag" | "newPhrase" | "emptyElement" | "enhancedArc", node: NodeReference,
/**
 * The other end of a new phrase.
 */
last?: NodeReference, textDocument: VersionedTextDocumentIdentifier,
/**
 * The `fingerprint` of a displayed tree. With it, an unfinished sentence is its proposal.
 */
fingerprint?: string, };

export type RankedLabel = { label: string, probability: number | null, };

/**
 * A search of all corpora in the workspace.
 */
export type SearchParams = {
/**
 * A Tregex pattern or a Grew request.
 */
query: string,
/**
 * Whether a Grew request also sees DEPS and empty nodes.
 */
enhanced: boolean,
/**
 * The keys to count the matches by, such as `X.upos`.
 */
countBy: Array<string>,
/**
 * The maximum number of hits, and of rows of counts.
 */
limit: number,
/**
 * Identifies the search in its progress notifications. Without it, none are sent.
 */
searchId: number | null, };

/**
 * The hits that a running search has found so far.
 */
export type SearchProgress = { searchId: number, hits: Array<SearchHit>, };

/**
 * The matches of a query, or its error.
 */
export type SearchResult = { hits: Array<SearchHit>, matchCount: number, sentenceCount: number,
/**
 * The most frequent combinations of the keys' values.
 */
counts: Array<CountRow>,
/**
 * The number of further combinations.
 */
omittedRowCount: number,
/**
 * The counts by the values of both keys, if there are exactly two.
 */
crossTable: CrossTable | null, error: QueryFailure | null, };

/**
 * One match.
 */
export type SearchHit = {
/**
 * The root of the match.
 */
location: Location, fileName: string, sentenceId: string | null,
/**
 * The words and empty elements of the sentence.
 */
leaves: Array<string>,
/**
 * The root and the named nodes, the longest first.
 */
marks: Array<SearchMark>, };

/**
 * A matched node, which covers the leaves from `start` to before `end`.
 */
export type SearchMark = {
/**
 * The name in the query, which is empty for an unnamed root.
 */
name: string,
/**
 * The ID of the node in the annotated picture of `treewright/tree`.
 */
id: number, start: number, end: number, };

/**
 * The number of matches that have `values` for the keys. An undefined value is null.
 */
export type CountRow = { values: Array<string | null>, count: number, };

/**
 * The counts for the most frequent values of two keys. An undefined value is null.
 */
export type CrossTable = {
/**
 * The values of the second key.
 */
columns: Array<string | null>, rows: Array<{ value: string | null,
/**
 * The count in each column.
 */
counts: Array<number>,
/**
 * The sum, including the omitted columns.
 */
total: number, }>, omittedColumnCount: number, omittedRowCount: number, };

/**
 * The reason why a query or script cannot run.
 */
export type QueryFailure = { message: string,
/**
 * The cause in the text of the query or script.
 */
range: Range | null, };

/**
 * A rewrite of all corpora in the workspace.
 */
export type RewriteParams = { script: string, language: "tsurgeon" | "grs", enhanced: boolean, allowWordChanges: boolean, };

/**
 * The changes that a script makes, or its error. The server applies nothing.
 */
export type RewriteResult = {
/**
 * One text edit for each changed sentence. Any subset of them can be applied.
 */
edit: WorkspaceEdit, changeCount: number, refusals: Array<Refusal>, addedContradictionCount: number, removedContradictionCount: number, error: QueryFailure | null, };

/**
 * A sentence that a script leaves as it is, because its result is refused.
 */
export type Refusal = { location: Location, message: string,
/**
 * Whether `allowWordChanges` would lift the refusal.
 */
isWordChange: boolean, };

/**
 * A new `[[lints]]` entry.
 */
export type SaveLintParams = {
/**
 * A file of the corpus that gets the lint. The default is the first corpus that it applies to.
 */
uri: string | null, code: string, query: string, message: string, enhanced: boolean, };

/** The status of a corpus that exists. */
export type Status = StatusParams & { state: Exclude<TrainingState, "removed"> };

/** A status, or the last notification for a corpus that no longer exists. */
export type StatusUpdate = Status | (StatusParams & { state: "removed" });

export const statusNotification = new NotificationType<StatusUpdate>("treewright/status");

export const reviewRequest = new RequestType<ReviewParams, Review, void>("treewright/review");

export const treeRequest = new RequestType<TextDocumentPositionParams, TreeView | null, void>(
  "treewright/tree",
);

export const editRequest = new RequestType<EditParams, WorkspaceEdit & EditEffect, void>(
  "treewright/edit",
);

export const targetsRequest = new RequestType<TargetsParams, Target[], void>("treewright/targets");

export const labelsRequest = new RequestType<LabelsParams, RankedLabel[], void>("treewright/labels");

export const nextUnfinishedRequest = new RequestType<TextDocumentPositionParams, Location | null, void>(
  "treewright/nextUnfinished",
);

export const searchRequest = new RequestType<SearchParams, SearchResult, void>("treewright/search");

export const searchProgressNotification = new NotificationType<SearchProgress>(
  "treewright/searchProgress",
);

export const similarQueryRequest = new RequestType<Location, string | null, void>(
  "treewright/similarQuery",
);

export const rewriteRequest = new RequestType<RewriteParams, RewriteResult, void>(
  "treewright/rewrite",
);

export const saveLintRequest = new RequestType<SaveLintParams, CodeAction, void>(
  "treewright/saveLint",
);
