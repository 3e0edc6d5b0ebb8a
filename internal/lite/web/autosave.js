// Saving one open document. JupyterLab's own saving calls a document saved though keys came in
// meanwhile, lets two saves cross, and settles a conflict with a dialog that the next key answers.

import { inFormat } from "./formats.js";
import { merge, same, showNotebook, showText } from "./merge.js";

const saveAfter = 1000; // milliseconds from a change

export class OpenDocument {
  id = String(Math.random());
  wasStored = false;
  /** @type {number | undefined} */
  timer;

  /**
   * @param {Jupyter.Context} context which is ready
   * @param {Jupyter.DocumentWidget["content"]} view the first that shows it
   * @param {import("./database.js").Database} database
   * @param {Tell} tell
   */
  constructor(context, view, database, tell) {
    this.context = context;
    this.view = view;
    this.database = database;
    this.tell = tell;
    /** When the stored file was last changed, as far as this has heard. */
    this.version = context.contentsModel.last_modified;
    /** What that version holds. */
    this.base = this.onScreen();

    context.model.contentChanged.connect(() => {
      this.timer ??= setTimeout(() => this.trySave(), saveAfter);
    });
    context.save = async () => {
      await this.save();
      context.saveState.emit("completed");
    };
  }

  onScreen() {
    return this.context._createSaveOptions();
  }

  /** Returns whether the document was saved. */
  trySave() {
    return this.save().then(
      () => true,
      () => false,
    );
  }

  /** Makes the screen and the stored file agree, or tells the reader that it cannot. */
  async save() {
    const { context } = this;
    clearTimeout(this.timer);
    this.timer = undefined;
    try {
      const agreed = await this.database.change((files) => this.reconcile(files));
      if (agreed && !context.isDisposed) {
        this.wasStored = true;
        this.version = agreed.file.last_modified;
        this.base = agreed.shown;
        context._updateContentsModel(agreed.file);
      }
      if (!context.isDisposed) {
        context.model.dirty = !same(this.onScreen(), this.base);
      }
    } catch (error) {
      this.tell(`The browser could not save "${context.path}", perhaps for lack of space. Right-click it in the file browser and choose Download. (${error})`);
      throw error;
    }
  }

  /**
   * Returns the file as it is then stored and what was then on the screen, or nothing if there is nothing to store.
   * @param {import("./database.js").Transaction} files
   */
  async reconcile(files) {
    const { path } = this.context;
    const stored = await files.get(path);
    if (this.context.isDisposed) {
      return undefined;
    }
    const isChanged = this.context.contentsModel.writable && !same(this.onScreen(), this.base);
    if (stored && stored.last_modified !== this.version) {
      const theirs = this.readable(stored);
      if (!isChanged) {
        return theirs && this.takeIn(theirs) && { file: theirs, shown: this.onScreen() };
      }
      if (!theirs || !this.takeIn(theirs)) {
        await files.keepAside(path, stored);
      }
    } else if (!isChanged && (stored || !this.wasStored)) {
      this.wasStored = Boolean(stored);
      return undefined; // but if another tab has deleted the file, the screen has the only copy
    }
    const shown = this.onScreen();
    return { file: await files.put(path, shown, this.id), shown };
  }

  /**
   * Returns a file in this document's format, unless this is a notebook and that is not.
   * @param {Jupyter.Model} stored
   */
  readable(stored) {
    try {
      const file = inFormat(stored, this.base.format);
      return file.format !== "json" || Array.isArray(/** @type {Jupyter.Notebook} */ (file.content).cells) ? file : undefined;
    } catch {
      return undefined;
    }
  }

  /**
   * Shows another's changes, and returns whether all of them could be shown without undoing the reader's.
   * @param {Jupyter.Content} theirs
   */
  takeIn(theirs) {
    const { model } = this.context;
    const mine = this.onScreen();
    if (theirs.format === "json") {
      const [base, my, their] = /** @type {Jupyter.Notebook[]} */ ([this.base.content, mine.content, theirs.content]);
      const { merged, isWhole } = merge(base, my, their);
      showNotebook(model.sharedModel, merged, this.view.activeCell?.model.id);
      return isWhole;
    }
    if (same(mine, this.base)) {
      showText(model.sharedModel, theirs.content.replace(/\r\n?/g, "\n")); // as JupyterLab does on opening a file
      return true;
    }
    return theirs.content === mine.content || theirs.content === this.base.content;
  }
}
