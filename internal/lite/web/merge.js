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
 * Changes an open notebook to match another. Cells stay where they can, and with them the cursor and any run.
 * @param {Jupyter.SharedNotebook} shown
 * @param {Jupyter.Notebook} wanted
 */
export function showNotebook(shown, wanted) {
  shown.metadata = wanted.metadata;
  wanted.cells.forEach((cell, place) => {
    const found = shown.cells.findIndex((old, at) => at >= place && old.id === (cell.id ?? old.id) && old.cell_type === cell.cell_type);
    if (found < 0) {
      shown.insertCell(place, cell);
    } else {
      shown.deleteCellRange(place, found);
      showCell(shown.cells[place], cell);
    }
  });
  shown.deleteCellRange(wanted.cells.length, shown.cells.length);
}

/**
 * @param {Jupyter.SharedCell} shown
 * @param {Jupyter.Cell} wanted
 */
function showCell(shown, wanted) {
  const old = shown.toJSON();
  if (!sameWriting(old, wanted)) {
    shown.setSource(sourceOf(wanted));
  }
  shown.setMetadata(wanted.metadata);
  if (!same(old.attachments, wanted.attachments)) {
    shown.setAttachments(wanted.attachments);
  }
  if (!same([old.outputs, old.execution_count], [wanted.outputs, wanted.execution_count])) {
    shown.setOutputs(wanted.outputs ?? []);
    shown.execution_count = wanted.execution_count ?? null;
  }
}
