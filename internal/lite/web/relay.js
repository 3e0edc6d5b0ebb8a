// Passing Jupyter's messages to and from pavlov's own kernel, which runs in a
// worker and serves all of the page's notebooks.

import { connect } from "./calls.js";

export class Relay {
  /** @type {Map<string, Jupyter.KernelOptions>} */
  kernels = new Map();
  /** @type {Map<string, {kernel: string, header: Jupyter.Header}>} requests by id, until they are answered */
  unanswered = new Map();
  /** @type {Set<string>} the kernels that have run a cell in this worker */
  used = new Set();
  /** @type {Set<string>} those that lost their declarations with a worker, and have not run a cell since */
  wiped = new Set();
  /** @type {KernelService | undefined} */
  service;

  /**
   * @param {Catalogue} catalogue
   * @param {string} base
   * @param {Store} drive
   * @param {import("./notices.js").Notices} notices
   */
  constructor(catalogue, base, drive, notices) {
    this.catalogue = catalogue;
    this.base = base;
    this.notices = notices;
    /** @type {PageService} */
    this.page = {
      ...drive,
      progress: notices.progressBar(),
      deliver: async (kernel, channel, header, parent, content) =>
        this.deliver(kernel, channel, JSON.parse(header), JSON.parse(parent), JSON.parse(content)),
    };
  }

  /** Starts the worker. If that fails, now or later, the next request starts another. */
  start() {
    const worker = new Worker(this.base + this.catalogue.scripts.kernel, { type: "module" });
    /** @param {string} why */
    const fail = (why) => {
      worker.terminate();
      this.service = undefined;
      this.page.progress(0, 0);
      this.unanswered.forEach(({ kernel, header }) => this.refuse(kernel, header, why));
      if (this.used.size > 0) {
        this.notices.tell("Go had to start again, and has forgotten what the cells of every open notebook declared. Run each again from the top.");
      }
      this.used.forEach((kernel) => this.wiped.add(kernel));
      this.used.clear();
    };
    worker.onerror = () => fail("Go could not be started. Check the connection, and run the cell again.");
    /** @type {KernelService} */
    const service = connect(worker, this.page);
    service.serve(this.catalogue, this.base).catch((error) => fail(error.message));
    this.service = service;
    return service;
  }

  /**
   * Returns a kernel as JupyterLite knows one.
   * @param {Jupyter.KernelOptions} options
   * @param {{emit(): void}} disposed
   */
  open(options, disposed) {
    const { id, name, location } = options;
    // A restart keeps the id, so what the old kernel still says must be told from the new one's.
    const key = `${id} ${Math.random()}`;
    this.kernels.set(key, options);
    return {
      id,
      name,
      location,
      disposed,
      ready: Promise.resolve(),
      /** @param {Jupyter.Message} message */
      handleMessage: async ({ header, metadata, content }) => {
        if (header.msg_type.endsWith("_request")) {
          this.unanswered.set(header.msg_id, { kernel: key, header });
          if (header.msg_type === "execute_request" && this.wiped.delete(key)) {
            const text = "Go has started again since this notebook last ran, and has forgotten what its cells declared before then.\n";
            this.say(key, header, "iopub", "stream", { name: "stderr", text });
          }
          this.send(key, header, metadata, content);
        }
      },
      dispose: () => {
        this.ask(id, "shutdown_request");
        this.kernels.delete(key);
        this.used.delete(key);
        disposed.emit();
      },
    };
  }

  /**
   * Sends a request that belongs to no notebook's session, and so gets no reply.
   * @param {string} id
   * @param {string} type
   */
  ask(id, type) {
    for (const [key, options] of this.kernels) {
      if (options.id === id) {
        this.send(key, { msg_id: "", msg_type: type, session: "" }, {}, {});
      }
    }
  }

  /**
   * @param {string} kernel
   * @param {Jupyter.Header} header
   * @param {object} metadata
   * @param {object} content
   */
  send(kernel, header, metadata, content) {
    const dir = this.kernels.get(kernel)?.location ?? "";
    const service = this.service ?? this.start();
    service.receive({ kernel, dir, header: JSON.stringify(header), metadata: JSON.stringify(metadata), content: JSON.stringify(content) });
  }

  /**
   * @param {string} kernel
   * @param {string} channel
   * @param {Jupyter.Header} header
   * @param {Jupyter.Header} parent
   * @param {Record<string, unknown>} content
   */
  deliver(kernel, channel, header, parent, content) {
    if (channel === "shell") {
      this.unanswered.delete(parent.msg_id);
    }
    if (header.msg_type === "execute_input") {
      this.used.add(kernel);
    }
    if (parent.session) {
      // JupyterLite finds the notebook by the session of the message itself.
      const message = { channel, header: { ...header, session: parent.session }, parent_header: parent, metadata: {}, content };
      this.kernels.get(kernel)?.sendMessage(message);
    }
  }

  /**
   * Answers a request in place of a worker that has failed.
   * @param {string} kernel
   * @param {Jupyter.Header} request
   * @param {string} why
   */
  refuse(kernel, request, why) {
    if (request.msg_type === "execute_request") {
      this.used.delete(kernel); // the error tells it
    }
    const error = { ename: "Error", evalue: why, traceback: [why] };
    this.say(kernel, request, "iopub", "error", error);
    this.say(kernel, request, "shell", request.msg_type.replace(/request$/, "reply"), { ...error, status: "error", execution_count: null });
    this.say(kernel, request, "iopub", "status", { execution_state: "idle" });
  }

  /**
   * Speaks for a kernel, in answer to a request.
   * @type {(kernel: string, request: Jupyter.Header, channel: string, type: string, content: Record<string, unknown>) => void}
   */
  say(kernel, request, channel, type, content) {
    this.deliver(kernel, channel, { ...request, msg_id: `${request.msg_id} ${type}`, msg_type: type }, request, content);
  }
}
