// Bringing another tab's changes to a notebook into this one: a three-way merge, cell by cell.
// "Base" is the version that both began from, "mine" is on the screen, and "theirs" is stored.

/** @type {(a: unknown, b: unknown) => boolean} */
export const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/** @param {Jupyter.Cell} cell */
const sourceOf = (cell) => [cell.source].flat().join("");

/**
 * Whether two cells have the same writing. Outputs do not count, since they can be made again.
 * @type {(a?: Jupyter.Cell, b?: Jupyter.Cell) => boolean}
 */
const sameWriting = (a, b) => Boolean(a && b && a.cell_type === b.cell_type && sourceOf(a) === sourceOf(b));

/**
 * A cell with no id of its own, as in an older format or after some pasting, is known by its place.
 * @param {Jupyter.Notebook} notebook
 */
function cellsOf(notebook) {
  /** @type {Map<string | number, Jupyter.Cell>} */
  const cells = new Map();
  notebook.cells.forEach((cell, place) => cells.set(cell.id && !cells.has(cell.id) ? cell.id : place, cell));
  return cells;
}

/**
 * Returns a notebook with all that I wrote, and says whether it has all that they wrote too.
 * @param {Jupyter.Notebook} baseNotebook
 * @param {Jupyter.Notebook} myNotebook
 * @param {Jupyter.Notebook} theirNotebook
 */
export function merge(baseNotebook, myNotebook, theirNotebook) {
  const [base, mine, theirs] = [baseNotebook, myNotebook, theirNotebook].map(cellsOf);
  /** @param {typeof base} cells */
  const writtenIn = (cells) => [...cells.keys()].filter((id) => !sameWriting(cells.get(id), base.get(id)));
  const [iWrote, theyWrote] = [writtenIn(mine), writtenIn(theirs)];

  const keepsMyOrder = !same([...mine.keys()], [...base.keys()]) || iWrote.some((id) => !theirs.has(id));
  const cells = new Map(keepsMyOrder ? mine : theirs);
  for (const id of cells.keys()) {
    const isMine = iWrote.includes(id) || (!theyWrote.includes(id) && !same(mine.get(id), base.get(id)));
    cells.set(id, /** @type {Jupyter.Cell} */ (isMine ? mine.get(id) : (theirs.get(id) ?? mine.get(id))));
  }
  const { metadata } = same(myNotebook.metadata, baseNotebook.metadata) ? theirNotebook : myNotebook;
  const isWhole = theyWrote.every((id) => sameWriting(cells.get(id), theirs.get(id)));
  return { merged: { cells: [...cells.values()], metadata }, isWhole };
}

/**
 * Makes a change that Undo passes over, since it is another tab's and not the reader's to take back.
 * @type {(shown: Jupyter.Shared, change: () => void) => void}
 */
const asTheirs = (shown, change) => shown.transact(change, false);

/**
 * Changes an open notebook to match another. Cells stay where they can, and with them any run.
 * @param {Jupyter.SharedNotebook} shown
 * @param {Jupyter.Notebook} wanted
 * @param {string} [active] the id of the cell with the cursor, around which the others move
 */
export function showNotebook(shown, wanted, active) {
  asTheirs(shown, () => (shown.metadata = wanted.metadata));
  wanted.cells.forEach((cell, place) => {
    const found = shown.cells.findIndex((old, at) => at >= place && old.id === (cell.id ?? old.id) && old.cell_type === cell.cell_type);
    const passed = shown.cells.slice(place, Math.max(place, found));
    if (found < 0) {
      asTheirs(shown, () => shown.insertCell(place, cell));
    } else if (passed.some((old) => old.id === active) && wanted.cells.some((later) => later.id === active)) {
      asTheirs(shown, () => shown.deleteCellRange(found, found + 1));
      asTheirs(shown, () => shown.insertCell(place, cell));
    } else {
      asTheirs(shown, () => shown.deleteCellRange(place, found));
      showCell(shown.cells[place], cell);
    }
  });
  asTheirs(shown, () => shown.deleteCellRange(wanted.cells.length, shown.cells.length));
}

/**
 * @param {Jupyter.SharedCell} shown
 * @param {Jupyter.Cell} wanted
 */
function showCell(shown, wanted) {
  const old = shown.toJSON();
  showText(shown, sourceOf(wanted));
  asTheirs(shown, () => {
    shown.setMetadata(wanted.metadata);
    if (!same(old.attachments, wanted.attachments)) {
      shown.setAttachments(wanted.attachments);
    }
  });
  if (!same([old.outputs, old.execution_count], [wanted.outputs, wanted.execution_count])) {
    shown.setOutputs(wanted.outputs ?? []); // which Undo never touches
    shown.execution_count = wanted.execution_count ?? null;
  }
}

/**
 * Replaces only the part of a text that differs, so that the cursor and the reader's own undoing keep their places.
 * @param {Jupyter.SharedText} shown
 * @param {string} text
 */
export function showText(shown, text) {
  const [old, wanted] = [[...shown.getSource()], [...text]]; // in whole characters, so that none is cut in two
  let start = 0;
  while (start < old.length && old[start] === wanted[start]) {
    start++;
  }
  while (Math.min(old.length, wanted.length) > start && old.at(-1) === wanted.at(-1)) {
    old.pop();
    wanted.pop();
  }
  asTheirs(shown, () => shown.updateSource(old.slice(0, start).join("").length, old.join("").length, wanted.slice(start).join("")));
}
