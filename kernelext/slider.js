/* exported startSliders */

/**
 * Brings a figure's sliders to life, once its still frame has loaded.
 * @param {HTMLImageElement} image
 */
function startSliders(image) {
  image.onload = null;
  const box = /** @type {HTMLElement} */ (image.closest("[data-frames]"));
  const sliders = [...box.querySelectorAll("input")];
  /** @type {Promise<string[]> | undefined} */
  let frames;

  async function unpack() {
    const bytes = Uint8Array.from(atob(box.dataset.frames ?? ""), (c) => c.charCodeAt(0));
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
    return (await new Response(stream).text()).split("\0");
  }

  async function show() {
    let index = 0;
    for (const slider of sliders) {
      const values = (slider.dataset.values ?? "").split(" ");
      const value = values[slider.valueAsNumber];
      slider.setAttribute("aria-valuetext", value);
      slider.nextElementSibling?.replaceChildren(value);
      index = index * values.length + slider.valueAsNumber;
    }
    frames ??= unpack();
    image.src = "data:image/svg+xml," + encodeURIComponent((await frames)[index]);
  }

  /**
   * JupyterLab would take the keys that move a slider. It gets all the others, such as Ctrl+S.
   * @param {KeyboardEvent} event
   */
  function keepOwnKeys(event) {
    const modified = event.ctrlKey || event.metaKey || event.altKey || event.shiftKey;
    if (!modified && /^(Arrow|Page|Home|End)/.test(event.key)) {
      event.stopPropagation();
    }
  }

  for (const slider of sliders) {
    slider.disabled = false;
    slider.addEventListener("keydown", keepOwnKeys);
    slider.addEventListener("input", show);
  }
  box.querySelector("small")?.remove();
}
