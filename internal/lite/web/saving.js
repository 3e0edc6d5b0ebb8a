// The JupyterLab plugin that keeps the reader's work.

import { Contents } from "./contents.js";
import { Database } from "./database.js";
import { Documents } from "./documents.js";

/**
 * @param {Jupyter.Require} require
 * @param {Tell} tell
 */
export async function savingPlugin(require, tell) {
  const { IDocumentWidgetOpener, IDocumentManagerDialogs } = await require("@jupyterlab/docmanager");
  const { FILE } = await require("@jupyterlite/services");

  /** @type {(app: Jupyter.App, opener: Jupyter.Opener, dialogs: Jupyter.Dialogs) => Promise<void>} */
  const activate = async (app, opener, dialogs) => {
    const drive = app.serviceManager.contents.defaultDrive;
    await (await drive.storage).ready(); // which makes the store, on a first visit
    const otherTabs = new BroadcastChannel(drive._storageName);

    /** @param {Change} change */
    const hear = (change) => {
      drive.fileChanged.emit(change);
      if (change.type === "save") {
        documents.follow(change.newValue);
      }
      if (change.type === "rename") {
        // Or a reload would look for an open file under its old name. JupyterLab takes a moment to learn the new one.
        setTimeout(() => app.shell.layoutModified?.emit(), 500);
      }
      if (change.notice) {
        tell(change.notice);
      }
    };
    otherTabs.onmessage = (event) => hear(event.data);
    const database = new Database(drive._storageName, FILE.getType, (change) => {
      otherTabs.postMessage(change);
      hear(change);
    });

    const documents = new Documents(database, tell);
    opener.opened.connect((_, widget) => documents.add(widget));
    dialogs.saveBeforeClose = async ({ writable }) => ({ shouldClose: true, ignoreSave: !writable }); // without asking

    const contents = new Contents(drive, database, documents, tell);
    contents.install();
    await contents.mendKeys();
    await documents.storeDrafts();
  };
  return { id: "pavlov:saving", autoStart: true, requires: [IDocumentWidgetOpener, IDocumentManagerDialogs], activate };
}
