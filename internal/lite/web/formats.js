// A file in the forms that Jupyter asks for: text, JSON, or bytes as base64.

/** @param {string} base64 */
const fromBase64 = (base64) => Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));

/** @param {Bytes} bytes */
export const toBase64 = (bytes) => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));

/** @param {Jupyter.Content} file */
export function bytesOf({ format, content }) {
  if (format === "base64") {
    return fromBase64(content);
  }
  return new TextEncoder().encode(format === "json" ? JSON.stringify(content) : content);
}

/** @param {Jupyter.Content} file */
export const sizeOf = (file) => (file.format === "base64" ? atob(file.content) : bytesOf(file)).length;

/**
 * Text that is not UTF-8 comes as read-only, since its encoding is a guess, and saving would make a wrong guess last.
 * @param {Jupyter.Model} file
 * @param {Jupyter.Content["format"]} format
 * @returns {Jupyter.Model}
 */
export function inFormat(file, format) {
  if (file.format === format) {
    return file;
  }
  const bytes = bytesOf(file);
  if (format === "base64") {
    return { ...file, format, content: toBase64(bytes) };
  }
  if (format === "json") {
    return { ...file, format, content: JSON.parse(new TextDecoder().decode(bytes)) };
  }
  try {
    // Excel needs the byte order mark back, to know the file for UTF-8.
    return { ...file, format, content: new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes) };
  } catch {
    return { ...file, format, content: new TextDecoder("windows-1252").decode(bytes), writable: false };
  }
}
