// What the page tells the reader, in a corner. Nothing here takes the focus, so no key can answer it.

export class Notices {
  corner = document.createElement("div");

  constructor() {
    this.corner.style.cssText = `position: fixed; right: 1em; bottom: 3em; z-index: 10000; max-width: 32em; font: 14px system-ui;
      color: var(--jp-ui-font-color1); background: var(--jp-layout-color1); box-shadow: var(--jp-elevation-z4)`;
    document.body.append(this.corner);
  }

  /**
   * @param {"p" | "label"} kind
   * @param {(Node | string)[]} parts
   */
  box(kind, ...parts) {
    const box = document.createElement(kind);
    box.style.cssText = "display: flex; gap: 1em; align-items: center; justify-content: space-between; margin: 0; padding: 0.7em 1em";
    box.append(...parts);
    return box;
  }

  /**
   * Shows a message until it is closed.
   * @type {Tell}
   */
  tell = (message) => {
    if (this.corner.textContent.includes(message)) {
      return;
    }
    const close = Object.assign(document.createElement("button"), { textContent: "Close", onclick: () => box.remove() });
    const box = this.box("p", message, close);
    box.role = "alert";
    box.style.borderLeft = "4px solid var(--jp-warn-color1)";
    this.corner.prepend(box);
  };

  /** @returns {PageService["progress"]} */
  progressBar() {
    const bar = document.createElement("progress");
    const text = new Text();
    const box = this.box("label", bar, text);
    return async (done, total) => {
      if (done >= total) {
        box.remove();
        return;
      }
      bar.value = done / total;
      text.data = `Loading Go: ${(done / 1e6).toFixed(1)} of ${(total / 1e6).toFixed(1)} MB`;
      this.corner.append(box);
    };
  }
}
