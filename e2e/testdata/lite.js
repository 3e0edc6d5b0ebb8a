// Drives a notebook in JupyterLite with the commands that its menus use.
window.lite = {
  get panel() {
    return jupyterapp.shell.currentWidget;
  },

  /** Whether a notebook is in front, with its kernel. */
  isOpen(path) {
    return this.panel.context.path === path && this.panel.context.isReady && (!path.endsWith(".ipynb") || Boolean(this.panel.sessionContext.session.kernel));
  },

  /** Closes the other tabs, and returns their files' paths. */
  closeOthers() {
    const others = [...jupyterapp.shell.widgets("main")].filter((tab) => tab !== this.panel);
    const paths = others.map((tab) => tab.context?.path);
    others.forEach((tab) => tab.dispose());
    return paths;
  },

  /** Returns a cell's outputs as text, with the types of any that are more than text. */
  textOf(cell) {
    const parts = (cell.outputs ?? []).map((output) => {
      if (output.output_type === "error") {
        return `ERROR ${output.traceback.join("\n")}`;
      }
      return output.data ? `[${Object.keys(output.data)}] ${output.data["text/plain"]}\n` : output.text;
    });
    return parts.join("");
  },

  /** Types a new cell at the end, and returns it. */
  add(source) {
    const notebook = this.panel.content;
    notebook.model.sharedModel.addCell({ cell_type: "code", source, metadata: { trusted: true } });
    notebook.activeCellIndex = notebook.widgets.length - 1;
    notebook.deselectAll();
    return notebook.activeCell;
  },

  /** Runs a new cell, and returns its outputs. */
  async run(source) {
    const cell = this.add(source);
    await jupyterapp.commands.execute("notebook:run-cell");
    return this.textOf(cell.model.toJSON());
  },

  /** Runs all the cells afresh, and returns the notebook's file. */
  async runAll() {
    await jupyterapp.commands.execute("notebook:clear-all-cell-outputs");
    await jupyterapp.commands.execute("notebook:run-all-cells");
    return JSON.stringify(this.panel.model.toJSON());
  },

  /** Returns the text of what the file browser's Download would save. */
  async download(path) {
    await jupyterapp.commands.execute("filebrowser:go-to-path", { path });
    return (await this.savedBy("filebrowser:download")).text();
  },

  /** Returns what a command would save to the computer, as a Response. */
  async savedBy(command) {
    const address = new Promise((resolve) => {
      const catchClick = (event) => {
        event.preventDefault();
        resolve(event.target.href);
      };
      document.addEventListener("click", catchClick, { once: true, capture: true });
    });
    await jupyterapp.commands.execute(command);
    return fetch(await address);
  },
};
