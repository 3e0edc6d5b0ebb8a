// The shapes that these scripts share with each other and with package browser.

/** A compressed file of the site, named after what it holds. */
interface Download {
  name: string;
  size: number;
}

/** The part of package browser's Catalogue that the scripts read. */
interface Catalogue {
  scripts: { page: string; kernel: string; program: string };
  kernel: Download;
}

/** What is needed of a place that keeps whole files. */
interface Store {
  stat(path: string): Promise<{ directory: boolean; size: number; modified: number }>;
  list(path: string): Promise<string[]>;
  read(path: string): Promise<Bytes>;
  write(path: string, bytes: Bytes): Promise<void>;
  makeFolder(path: string): Promise<void>;
  remove(path: string): Promise<void>;
}

type Bytes = Uint8Array<ArrayBuffer>;

/** Files in memory by path, with null for a folder. */
type Files = Map<string, Bytes | null>;

/** One run of a Go program. */
interface Job {
  program: WebAssembly.Module | Bytes;
  args: string[];
  env: string[];
  dir: string;
  files: Files;
}

/** How a job ended. It has a crash if the browser stopped it, and otherwise a code and all that is in /tmp. */
interface Exit {
  code?: number;
  files?: Files;
  crash?: string;
}

type Stream = "stdout" | "stderr" | "pipe";

/** What the page does for the kernel's worker. */
interface PageService extends Store {
  deliver(kernel: string, channel: string, header: string, parent: string, content: string): Promise<void>;
  progress(done: number, total: number): Promise<void>;
}

/** What the kernel's worker does for the page. */
interface KernelService {
  /** Settles only if the worker fails. */
  serve(catalogue: Catalogue, base: string): Promise<void>;
  receive(message: { kernel: string; dir: string; header: string; metadata: string; content: string }): Promise<void>;
}

/** What the kernel's worker does for a program's. */
interface ParentService extends Store {
  output(stream: Stream, bytes: Bytes): Promise<void>;
  input(): Promise<Bytes>;
}

/** What a program's worker does for the kernel's. */
interface ProgramService {
  run(job: Job): Promise<Exit>;
}

/** Shows the reader a message. */
type Tell = (message: string) => void;

/** A change to the reader's files, as JupyterLab signals one, with any message for the reader. */
interface Change {
  type: "new" | "save" | "rename";
  oldValue: { path: string } | null;
  newValue: Omit<Jupyter.Model, "content"> & { content: null };
  notice?: string;
}

/** What a closing page had not saved, and the stored version that it began from. */
interface Draft {
  path: string;
  version: string;
  savedBy: string;
  file: Jupyter.Content;
}

declare module "*/wasm_exec.js";

/** From Go's wasm_exec.js. The members with an underscore are private to it. */
declare class Go {
  argv: string[];
  env: Record<string, string>;
  exit: (code: number) => void;
  exited: boolean;
  mem: DataView;
  importObject: { gojs: Record<string, (sp: number) => void> };
  run(instance: WebAssembly.Instance): Promise<void>;
  _resume(): void;
  _pendingEvent: { id: number } | null;
  _scheduledTimeouts: Map<number, number>;
}

/** What is used of JupyterLab 4.5 and JupyterLite 0.7. */
declare namespace Jupyter {
  interface Header {
    msg_id: string;
    msg_type: string;
    session: string;
  }
  interface Message {
    channel: string;
    header: Header;
    parent_header: Header;
    metadata: object;
    content: Record<string, unknown>;
  }
  interface KernelOptions {
    id: string;
    name: string;
    location: string;
    sendMessage(message: Message): void;
  }
  interface KernelSpecs {
    register(kernel: { spec: object; create(options: KernelOptions): Promise<object> }): void;
  }
  interface KernelClient {
    interrupt(id: string): Promise<void>;
  }
  type Content = { format: "text"; content: string } | { format: "base64"; content: string } | { format: "json"; content: unknown };
  /** A file or folder. In the site's listings, it lacks its content. */
  type Model = Content & {
    name: string;
    path: string;
    type: string;
    size?: number;
    created: string;
    last_modified: string;
    mimetype: string;
    writable: boolean;
    /** Our own addition: the id of the open document that saved it. */
    savedBy?: string;
  };
  interface Signal<T = void> {
    connect(listener: (sender: unknown, value: T) => void): void;
    emit(value: T): void;
  }
  type PathMethod = "delete" | "getDownloadUrl" | "createCheckpoint" | "restoreCheckpoint" | "deleteCheckpoint";
  /** JupyterLite's BrowserStorageDrive. Here and below, the members with an underscore are private. */
  interface Drive extends Record<PathMethod, (path: string, checkpoint?: string) => Promise<unknown>> {
    serverSettings: { baseUrl: string };
    fileChanged: Signal<Change>;
    storage: Promise<{ ready(): Promise<void> }>;
    checkpoints: Promise<{ removeItem(path: string): Promise<void> }>;
    _storageName: string;
    _getServerDirectory(url: string): Promise<Map<string, Model>>;
  }
  interface Contents {
    defaultDrive: Drive;
    get(path: string, options?: { content?: boolean; format?: string }): Promise<Model>;
    save(path: string, model: object): Promise<Model>;
    delete(path: string): Promise<void>;
  }
  interface Cell {
    id?: string;
    cell_type: string;
    source: string | string[];
    metadata: object;
    attachments?: object;
    outputs?: object[];
    execution_count?: number | null;
  }
  interface Notebook {
    cells: Cell[];
    metadata: object;
  }
  interface Shared {
    transact(change: () => void, undoable: boolean): void;
  }
  interface SharedText extends Shared {
    getSource(): string;
    updateSource(start: number, end: number, text: string): void;
  }
  interface SharedCell extends SharedText {
    id: string;
    cell_type: string;
    execution_count: number | null;
    toJSON(): Cell;
    setMetadata(metadata: object): void;
    setAttachments(attachments?: object): void;
    setOutputs(outputs: object[]): void;
  }
  interface SharedNotebook extends Shared {
    cells: SharedCell[];
    metadata: object;
    insertCell(place: number, cell: Cell): void;
    deleteCellRange(from: number, to: number): void;
  }
  /** An open file, which several widgets may show. */
  interface Context {
    path: string;
    ready: Promise<void>;
    isDisposed: boolean;
    disposed: Signal;
    fileChanged: Signal<Model>;
    saveState: Signal<string>;
    contentsModel: Model;
    model: { dirty: boolean; contentChanged: Signal; sharedModel: SharedNotebook & SharedText };
    save(): Promise<void>;
    _createSaveOptions(): Content;
    _updateContentsModel(model: Model): void;
  }
  interface DocumentWidget {
    context?: Context;
    content: { editor?: { setOption(name: string, value: unknown): void }; activeCell?: { model: { id: string } } };
  }
  interface Opener {
    opened: Signal<DocumentWidget>;
  }
  interface Dialogs {
    saveBeforeClose(file: { writable: boolean }): Promise<{ shouldClose: boolean; ignoreSave: boolean }>;
  }
  interface App {
    serviceManager: { contents: Contents };
    commands: { execute(id: string, args: object): Promise<unknown> };
    restored: Promise<void>;
    shell: { layoutModified?: { emit(): void } };
  }
  interface Modules {
    "@jupyterlab/docmanager": { IDocumentWidgetOpener: object; IDocumentManagerDialogs: object };
    "@jupyterlite/services": { IKernelSpecs: object; IKernelClient: object; FILE: { getType(extension: string): string } };
    "@lumino/signaling": { Signal: new (sender: object) => { emit(): void } };
  }
  /** Gives one of the modules that JupyterLab shares with its extensions. */
  type Require = <Name extends keyof Modules>(name: Name) => Promise<Modules[Name]>;
  type SharedScope = Record<string, Record<string, { get(): Promise<() => never> }>>;
}
