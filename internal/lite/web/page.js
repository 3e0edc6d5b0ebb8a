// The JupyterLab extension. It offers pavlov's kernel, and mends what that needs of JupyterLite.

import { driveOf } from "./drive.js";
import { Notices } from "./notices.js";
import { Relay } from "./relay.js";
import { savingPlugin } from "./saving.js";

/**
 * @param {Jupyter.Require} require
 * @param {Catalogue} catalogue
 * @param {string} base the address of the catalogue's files
 */
export async function plugin(require, catalogue, base) {
  const { IKernelSpecs, IKernelClient } = await require("@jupyterlite/services");
  const { Signal } = await require("@lumino/signaling");
  const followLink = takeLink();
  const notices = new Notices();

  /** @type {(app: Jupyter.App, specs: Jupyter.KernelSpecs, client: Jupyter.KernelClient) => void} */
  const activate = (app, specs, client) => {
    const relay = new Relay(catalogue, base, driveOf(app.serviceManager.contents), notices);
    relay.start(); // the download need not wait for a notebook to open

    // The notebooks ask for GoNB by this name.
    const spec = { name: "gonb", display_name: "Go (pavlov)", language: "go", argv: [], resources: {} };
    specs.register({ spec, create: async (options) => relay.open(options, new Signal(options)) });

    // JupyterLite's Stop only cancels the cells that are waiting, and never tells the kernel.
    client.interrupt = async (id) => relay.ask(id, "interrupt_request");

    // JupyterLab opens a Markdown cell without the cursor in it, and takes a typed answer for shortcuts.
    addEventListener("dblclick", (event) => {
      if (event.composedPath().some((node) => node instanceof Element && node.matches(".jp-MarkdownCell:not(.jp-mod-rendered)"))) {
        app.commands.execute("notebook:enter-edit-mode", {});
      }
    });

    app.restored.then(() => followLink(app));
  };
  const kernelPlugin = { id: "pavlov:kernel", autoStart: true, requires: [IKernelSpecs, IKernelClient], activate };
  return [await savingPlugin(require, notices.tell), kernelPlugin];
}

/**
 * Takes charge of the file that a link asks for, and returns what to do once the page is ready. JupyterLite
 * would open it too soon, so that the last visit's tabs bury it, or one of them repeats it.
 * @returns {(app: Jupyter.App) => void}
 */
function takeLink() {
  const link = location.href;
  const address = new URL(link);
  const path = address.searchParams.get("path");
  /** @param {URL | string} shown */
  const show = (shown) => history.replaceState(history.state, "", shown);
  if (!path) {
    return () => {};
  }
  if (!/\/lab\/(index.html)?$/.test(address.pathname)) {
    // Its other pages show one file each, and only decode its name once too often.
    address.searchParams.set("path", encodeURIComponent(path));
    show(address);
    return () => show(link);
  }
  address.searchParams.delete("path");
  show(address);
  return (app) => app.commands.execute("filebrowser:open-path", { path });
}
