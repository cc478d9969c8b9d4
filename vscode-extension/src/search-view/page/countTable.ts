/** The table of match counts: a cross table for two keys, and otherwise a row for each combination. */

import type { CrossTable, SearchResult } from "../../protocol";
import { createElement } from "../../tree-view/page/dom";

export function createCountTable(keys: string[], result: SearchResult): HTMLElement {
  if (result.crossTable) {
    return createCrossTable(keys, result.crossTable);
  }
  const rows = result.counts.map(({ values, count }) => [count, ...values]);
  return createTable(["Count", ...keys], rows, { Rows: result.omittedRowCount });
}

function createCrossTable(keys: string[], table: CrossTable): HTMLElement {
  const header = [keys.join(" \\ "), ...table.columns, "Total"];
  const rows = table.rows.map(({ value, counts, total }) => [value, ...counts, total]);
  const omittedCounts = { Rows: table.omittedRowCount, Columns: table.omittedColumnCount };
  return createTable(header, rows, omittedCounts);
}

/** A count, the value of a key, or null for an undefined value. */
type Cell = number | string | null;

function createTable(
  header: Cell[],
  rows: Cell[][],
  omittedCounts: Record<string, number>,
): HTMLElement {
  const createRow = (tag: "th" | "td", cells: Cell[], types = cells): HTMLElement =>
    createElement(
      "tr",
      {},
      ...cells.map((cell, index) =>
        createElement(
          tag,
          { dir: "auto", class: typeof types[index] === "number" ? "count" : "" },
          cell?.toLocaleString() ?? "(undefined)",
        ),
      ),
    );
  const notes = Object.entries(omittedCounts)
    .filter(([, count]) => count > 0)
    .map(([name, count]) => `${name} not shown: ${count.toLocaleString()}`);
  return createElement(
    "table",
    {},
    ...(notes.length > 0 ? [createElement("caption", {}, notes.join(" · "))] : []),
    createRow("th", header, rows[0]),
    ...rows.map((cells) => createRow("td", cells)),
  );
}
