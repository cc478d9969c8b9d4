/** The state that the editor attaches to the nodes of a tree, and carries across edits. */

import type { EditEffect, TreeView } from "../../../protocol";

/** Enough for the undo history of several sentences. */
const MAX_STORED_TREES = 500;

export interface Marks {
  currentId: number | null;
  /** The nodes that a reparse keeps. */
  pinnedIds: Set<number>;
  foldedIds: Set<number>;
}

/** The marks of recent trees by fingerprint, so that an undo also restores the marks. */
export class MarkStore {
  private readonly marksByFingerprint = new Map<string, Marks>();

  getMarks(fingerprint: string): Marks {
    const marks = this.marksByFingerprint.get(fingerprint) ?? createMarks();
    this.setMarks(fingerprint, marks);
    return marks;
  }

  setMarks(fingerprint: string, marks: Marks): void {
    this.marksByFingerprint.delete(fingerprint);
    this.marksByFingerprint.set(fingerprint, marks);
    const [oldestFingerprint] = this.marksByFingerprint.keys();
    if (oldestFingerprint !== undefined && this.marksByFingerprint.size > MAX_STORED_TREES) {
      this.marksByFingerprint.delete(oldestFingerprint);
    }
  }
}

export function createMarks(): Marks {
  return { currentId: null, pinnedIds: new Set(), foldedIds: new Set() };
}

/** Returns `marks` after an edit. The first of `currentIds` that still exists becomes current. */
export function remapMarks(marks: Marks, { newIds }: EditEffect, currentIds: number[]): Marks {
  const remapIds = (ids: Iterable<number>): number[] => [...ids].flatMap((id) => newIds[id] ?? []);
  return {
    currentId: remapIds(currentIds)[0] ?? null,
    pinnedIds: new Set(remapIds(marks.pinnedIds)),
    foldedIds: new Set(remapIds(marks.foldedIds)),
  };
}

/**
 * Returns `effect` with the IDs of the editable tree of `view`, the result of the edit. They differ
 * from those of the annotation if the edit has left the sentence unfinished.
 */
export function translateEffect(effect: EditEffect, { annotated, editable }: TreeView): EditEffect {
  if (!editable?.isProposal) {
    return effect;
  }
  const translateId = (id: number | null): number | null => {
    const part = [...annotated.words, ...annotated.nodes].find((other) => other.id === id);
    const counterpart = editable.nodes.findLast(
      ({ kind, words }) => kind === part?.kind && words.join() === part.words.join(),
    );
    return counterpart?.id ?? null;
  };
  return {
    ...effect,
    newIds: effect.newIds.map(translateId),
    createdId: translateId(effect.createdId),
  };
}

/** Removes `id` from `ids` if it is a member, and otherwise adds it. */
export function toggleMember(ids: Set<number>, id: number): void {
  if (!ids.delete(id)) {
    ids.add(id);
  }
}
