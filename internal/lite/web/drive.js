// The file browser's files, as cells see them.

import { systemError } from "./calls.js";
import { bytesOf, toBase64 } from "./formats.js";

/**
 * @param {Jupyter.Contents} contents
 * @returns {Store}
 */
export function driveOf(contents) {
  /** @type {(path: string, content: boolean) => Promise<Jupyter.Model>} */
  const get = (path, content) => contents.get(path, { content, format: "base64" }).catch(() => Promise.reject(systemError("ENOENT")));

  return {
    async stat(path) {
      const model = await get(path, false);
      return { directory: model.type === "directory", size: model.size ?? 0, modified: Date.parse(model.last_modified) };
    },
    async list(path) {
      const entries = /** @type {Jupyter.Model[]} */ ((await get(path, true)).content);
      return entries.map((entry) => entry.name);
    },
    read: async (path) => bytesOf(await get(path, true)),
    async write(path, bytes) {
      await contents.save(path, { type: "file", format: "base64", content: toBase64(bytes) });
    },
    async makeFolder(path) {
      await contents.save(path, { type: "directory" });
    },
    remove: (path) => contents.delete(path),
  };
}
