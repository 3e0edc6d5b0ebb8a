// The reader's files, in the IndexedDB store in which JupyterLite keeps them, with paths as keys.
// A transaction has the store to itself, so no other tab can write between a look and a change.

import { sizeOf } from "./formats.js";

/** @param {string} path */
export const nameOf = (path) => path.slice(path.lastIndexOf("/") + 1);

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

export class Database {
  /** @type {Promise<unknown>} */
  lastChange = Promise.resolve();

  /**
   * @param {string} name
   * @param {(extension: string) => string} mimeTypeOf
   * @param {(change: Change) => void} announce
   */
  constructor(name, mimeTypeOf, announce) {
    this.name = name;
    this.mimeTypeOf = mimeTypeOf;
    this.announce = announce;
  }

  /**
   * Does some work in one transaction, which ends early if the work waits for anything else.
   * @template T
   * @param {IDBTransactionMode} mode
   * @param {(files: Transaction) => Promise<T>} work
   */
  async transact(mode, work) {
    const opening = indexedDB.open(this.name);
    opening.onupgradeneeded = () => opening.result.createObjectStore("files"); // the browser's data were cleared
    const connection = await resultOf(opening);
    const transaction = connection.transaction("files", mode, { durability: "strict" });
    connection.close(); // which waits for the transaction
    const committed = new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
    const files = new Transaction(transaction.objectStore("files"), this.mimeTypeOf);
    const worked = work(files);
    worked.catch(() => transaction.error ?? transaction.abort());
    const [value] = await Promise.all([worked, committed]);
    files.changes.forEach(this.announce);
    return value;
  }

  /**
   * @template T
   * @param {(files: Transaction) => Promise<T>} work
   */
  read(work) {
    return this.transact("readonly", work);
  }

  /**
   * Waits its turn, so that a save has heard of a renaming that began before it.
   * @template T
   * @param {(files: Transaction) => Promise<T>} work
   */
  change(work) {
    const done = this.lastChange.then(() => this.transact("readwrite", work));
    this.lastChange = done.catch(() => {});
    return done;
  }
}

export class Transaction {
  /** @type {Change[]} */
  changes = [];

  /**
   * @param {IDBObjectStore} store
   * @param {Database["mimeTypeOf"]} mimeTypeOf
   */
  constructor(store, mimeTypeOf) {
    this.store = store;
    this.mimeTypeOf = mimeTypeOf;
  }

  /**
   * @param {string} path
   * @returns {Promise<Jupyter.Model | undefined>}
   */
  get(path) {
    return resultOf(this.store.get(path));
  }

  /**
   * Returns the paths in a folder, at any depth.
   * @param {string} folder
   */
  async pathsIn(folder) {
    const paths = /** @type {string[]} */ (await resultOf(this.store.getAllKeys()));
    return paths.filter((path) => folder === "" || path.startsWith(`${folder}/`));
  }

  /**
   * Stores a file, or with no content a folder. The time always moves on, so that it tells versions apart.
   * @param {string} path
   * @param {Jupyter.Content} [file]
   * @param {string} [savedBy] the open document that it is from
   */
  async put(path, file, savedBy) {
    const old = await this.get(path);
    const now = new Date(Math.max(Date.now(), old ? Date.parse(old.last_modified) + 1 : 0)).toISOString();
    const body = file ? { format: file.format, content: file.content, size: sizeOf(file) } : { type: "directory", format: "json", content: null };
    const saved = this.at(path, /** @type {Jupyter.Model} */ ({ ...body, created: old?.created ?? now, last_modified: now, writable: true, savedBy }));
    this.store.put(saved, path);
    this.changes.push({ type: "save", oldValue: null, newValue: { ...saved, content: null } });
    return saved;
  }

  /**
   * Stores a file or folder under the first name of a series that is free.
   * @param {(n: number) => string} pathFor
   * @param {Jupyter.Content} [file]
   * @param {string[]} [taken] other paths to avoid
   */
  async add(pathFor, file, taken = []) {
    const paths = new Set([...taken, ...(await this.pathsIn(""))]);
    let n = 0;
    while (paths.has(pathFor(n))) {
      n++;
    }
    return this.put(pathFor(n), file);
  }

  /**
   * Keeps a version that has lost a conflict, and says so.
   * @param {string} path
   * @param {Jupyter.Content} file
   */
  async keepAside(path, file) {
    const copy = await this.add(copiesOf(path, "other version"), file);
    const notice = `There were two versions of "${path}". Nothing is lost: the other one is beside it, as "${copy.name}".`;
    this.changes.push({ type: "new", oldValue: null, newValue: { ...copy, content: null }, notice });
  }

  /**
   * @param {string} from
   * @param {string} to
   * @param {Jupyter.Model} file
   */
  move(from, to, file) {
    const moved = this.at(to, file);
    this.store.put(moved, to);
    this.store.delete(from);
    this.changes.push({ type: "rename", oldValue: { path: from }, newValue: { ...moved, content: null } });
  }

  /**
   * Gives a file all that follows from its path.
   * @param {string} path
   * @param {Jupyter.Model} file
   * @returns {Jupyter.Model}
   */
  at(path, file) {
    const name = nameOf(path);
    if (file.type === "directory") {
      return { ...file, name, path, mimetype: "" };
    }
    if (name.endsWith(".ipynb")) {
      return { ...file, name, path, type: "notebook", mimetype: "application/json" };
    }
    return { ...file, name, path, type: "file", mimetype: this.mimeTypeOf(extensionOf(path)) };
  }
}

/** @param {string} path */
const extensionOf = (path) => nameOf(path).match(/.(\.[^.]+)$/)?.[1] ?? "";

/**
 * Returns a series of paths such as "a (copy).csv" and "a (copy 2).csv".
 * @param {string} path
 * @param {string} label
 * @returns {(n: number) => string}
 */
export function copiesOf(path, label) {
  const extension = extensionOf(path);
  const stem = path.slice(0, path.length - extension.length);
  return (n) => `${stem} (${label}${n > 0 ? ` ${n + 1}` : ""})${extension}`;
}
