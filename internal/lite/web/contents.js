// The files that JupyterLab sees: the reader's own, over those of the site. This takes the place of
// most of JupyterLite's drive, which takes a name for a URL, takes any text for UTF-8, and
// lets a renamed or new file replace another.

import { copiesOf, nameOf } from "./database.js";
import { inFormat, toBase64 } from "./formats.js";

/** @param {string} path */
const asURL = (path) => path.split("/").map(encodeURIComponent).join("/");

/** @type {(folder: string, name: string) => string} */
const inFolder = (folder, name) => (folder ? `${folder}/${name}` : name);

/**
 * An error like a server's, since JupyterLab acts on the status.
 * @type {(status: number, message: string) => Error}
 */
const refusal = (status, message) => Object.assign(new Error(message), { response: { status } });

/**
 * A folder that has no record of its own.
 * @param {string} path
 * @returns {Jupyter.Model}
 */
function impliedFolder(path) {
  const never = new Date(0).toISOString();
  return { name: nameOf(path), path, type: "directory", format: "json", content: null, mimetype: "", writable: true, created: never, last_modified: never };
}

export class Contents {
  /** @type {Map<string, string>} the bytes so far of large uploads, by path */
  uploads = new Map();

  /**
   * @param {Jupyter.Drive} drive
   * @param {import("./database.js").Database} database
   * @param {import("./documents.js").Documents} documents
   * @param {Tell} tell
   */
  constructor(drive, database, documents, tell) {
    this.drive = drive;
    this.database = database;
    this.documents = documents;
    this.tell = tell;
  }

  install() {
    const { drive } = this;
    for (const name of /** @type {const} */ (["get", "save", "rename", "copy", "newUntitled"])) {
      Reflect.set(drive, name, this[name].bind(this));
    }
    // These are sound, but for decoding the path.
    for (const name of /** @type {const} */ (["delete", "getDownloadUrl", "createCheckpoint", "restoreCheckpoint", "deleteCheckpoint"])) {
      const method = drive[name].bind(drive);
      drive[name] = async (path, id) => {
        await this.documents.save(path);
        return method(asURL(path), id);
      };
    }
  }

  /** JupyterLite kept a file that was uploaded as "a%20b.csv" under the key "a b.csv". */
  mendKeys() {
    return this.database.change(async (files) => {
      for (const key of await files.pathsIn("")) {
        const file = await files.get(key);
        if (file && file.path !== key) {
          const isFree = !(await files.get(file.path));
          files.store.delete(key);
          await files.put(isFree ? file.path : key, file);
        }
      }
    });
  }

  /**
   * @param {string} path
   * @param {{content?: boolean, format?: Jupyter.Content["format"]}} [options]
   * @returns {Promise<Jupyter.Model>}
   */
  async get(path, options) {
    if (!options?.content) {
      return /** @type {Jupyter.Model} */ ({ ...(await this.find(path)), content: null });
    }
    const file = await this.read(path);
    if (file.type === "directory") {
      return { ...file, format: "json", content: await this.list(path) };
    }
    const model = inFormat(file, options.format ?? (file.type === "notebook" ? "json" : file.format));
    // Download would save base64 itself, for a file of this type.
    return model.format === "base64" && model.mimetype === "text/plain" ? { ...model, mimetype: "application/octet-stream" } : model;
  }

  /**
   * Returns the reader's file, or the site's without its content.
   * @param {string} path
   */
  async find(path) {
    const [stored, within] = await this.database.read((files) => Promise.all([files.get(path), files.pathsIn(path)]));
    const found = stored ?? (await this.onSite(path.split("/").slice(0, -1).join("/"))).get(nameOf(path));
    if (!found && path !== "" && within.length === 0) {
      throw refusal(404, `There is no file called "${path}".`);
    }
    return found ?? impliedFolder(path);
  }

  /**
   * Returns a file with its content, which for an open one is what is on the screen.
   * @param {string} path
   * @returns {Promise<Jupyter.Model>}
   */
  async read(path) {
    const file = (await this.documents.save(path)) ?? (await this.find(path));
    if (file.type === "directory" || file.content !== undefined) {
      return file;
    }
    const response = await fetch(`${this.drive.serverSettings.baseUrl}files/${asURL(path)}`);
    if (!response.ok) {
      throw refusal(response.status, `The site did not send "${path}". Reload the page, and try again.`);
    }
    return { ...file, format: "base64", content: toBase64(new Uint8Array(await response.arrayBuffer())) };
  }

  /** @param {string} folder */
  onSite(folder) {
    return this.drive._getServerDirectory(asURL(folder));
  }

  /** @param {string} folder */
  async list(folder) {
    const entries = new Map(await this.onSite(folder));
    await this.database.read(async (files) => {
      const paths = await files.pathsIn(folder);
      for (const name of new Set(paths.map((path) => path.slice(inFolder(folder, "").length).split("/")[0]))) {
        const path = inFolder(folder, name);
        entries.set(name, (await files.get(path)) ?? entries.get(name) ?? impliedFolder(path));
      }
    });
    return [...entries.values()].map((entry) => ({ ...entry, content: null }));
  }

  /**
   * A large upload comes in chunks, numbered from 1, of which the last is -1.
   * @param {string} path
   * @param {Jupyter.Content & {type: string, name?: string, chunk?: number}} file which has a name if it is uploaded
   */
  async save(path, file) {
    if (file.chunk) {
      const soFar = (file.chunk === 1 ? "" : this.uploads.get(path)) + atob(String(file.content));
      if (file.chunk !== -1) {
        this.uploads.set(path, soFar);
        return { name: nameOf(path), path };
      }
      this.uploads.delete(path);
      file = { ...file, format: "base64", content: btoa(soFar) };
    }
    await this.documents.save(path);
    return this.database.change(async (files) => {
      // A drop on a folder does not ask before it replaces what was typed here, and elsewhere a stray key can agree.
      const old = await files.get(path);
      if (file.name && old && (old.type === "notebook" || old.savedBy)) {
        await files.keepAside(path, old);
      }
      return files.put(path, file.type === "directory" ? undefined : file);
    });
  }

  /**
   * @param {string} from
   * @param {string} to
   */
  async rename(from, to) {
    const all = await this.readAll(from);
    const renamed = (/** @type {string} */ path) => to + path.slice(from.length);
    await this.database.change(async (files) => {
      if ((await files.get(to)) || (await files.pathsIn(to)).length > 0) {
        const message = `"${from}" was not renamed, since there is already a "${to}". Choose another name, or delete that one first.`;
        this.tell(message); // JupyterLab shows the error only in its file browser
        throw refusal(400, message); // with 409 it would offer to overwrite, and Enter would agree
      }
      for (const file of all) {
        files.move(file.path, renamed(file.path), (await files.get(file.path)) ?? file);
      }
    });
    await (await this.drive.checkpoints).removeItem(from);
    return this.get(to);
  }

  /**
   * Reads a file, or all that is in a folder and then the folder.
   * @param {string} path
   * @returns {Promise<Jupyter.Model[]>}
   */
  async readAll(path) {
    const file = await this.read(path);
    const entries = file.type === "directory" ? await this.list(path) : [];
    return [...(await Promise.all(entries.map((entry) => this.readAll(entry.path)))).flat(), file];
  }

  /**
   * @param {string} path
   * @param {string} folder
   */
  async copy(path, folder) {
    const file = await this.read(path);
    if (file.type === "directory") {
      throw refusal(400, "A folder cannot be copied. Copy the files that are in it.");
    }
    const target = inFolder(folder, file.name);
    return this.add(folder, (n) => (n === 0 ? target : copiesOf(target, "copy")(n - 1)), file);
  }

  /** @param {{path?: string, type?: string, ext?: string}} [options] */
  newUntitled({ path = "", type = "notebook", ext = ".txt" } = {}) {
    if (type === "directory") {
      return this.add(path, (n) => inFolder(path, `Untitled Folder${n || ""}`));
    }
    if (type === "notebook") {
      const content = { cells: [], metadata: {}, nbformat: 4, nbformat_minor: 5 };
      return this.add(path, (n) => inFolder(path, `Untitled${n || ""}.ipynb`), { format: "json", content });
    }
    return this.add(path, (n) => inFolder(path, `untitled${n || ""}.${ext.replace(/^\./, "")}`), { format: "text", content: "" });
  }

  /**
   * @param {string} folder
   * @param {(n: number) => string} pathFor
   * @param {Jupyter.Content} [file]
   */
  async add(folder, pathFor, file) {
    const taken = [...(await this.onSite(folder)).values()].map((entry) => entry.path);
    return this.database.change((files) => files.add(pathFor, file, taken));
  }
}
