"use strict";

/**
 * What a cell sorts by: its `data-value` if it has one, and otherwise its text.
 * @param {HTMLTableRowElement} row
 * @param {number} column
 * @returns {number | string}
 */
function sortKey(row, column) {
  const cell = row.cells[column];
  return cell.dataset.value === undefined ? cell.textContent || "" : Number(cell.dataset.value);
}

/**
 * Sorts a table by a heading's column, and the other way on a second click.
 * @param {HTMLTableElement} table
 * @param {HTMLTableCellElement} heading
 * @returns {void}
 */
function sortBy(table, heading) {
  const ascending = heading.getAttribute("aria-sort") !== "ascending";
  table.querySelectorAll("[aria-sort]").forEach((other) => other.removeAttribute("aria-sort"));
  heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");

  const body = table.tBodies[0];
  const keyed = Array.from(body.rows, (row) => ({ row, key: sortKey(row, heading.cellIndex) }));
  keyed.sort((a, b) => (Number(a.key > b.key) - Number(a.key < b.key)) * (ascending ? 1 : -1));
  keyed.forEach(({ row }) => body.append(row));
}

document.querySelectorAll("table").forEach((table) => {
  for (const heading of Array.from(table.rows[0].cells)) {
    heading.addEventListener("click", () => sortBy(table, heading));
  }
});
