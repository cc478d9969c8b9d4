/** Sends requests from the webview to the extension host, and matches their responses. */

import type { HostRequests, ResponseMessage, WebviewMessage } from "../messages";

export class HostClient {
  private readonly responseHandlers = new Map<number, (response: ResponseMessage) => void>();
  private nextId = 0;

  constructor(private readonly postMessage: (message: WebviewMessage) => void) {}

  sendRequest<Method extends keyof HostRequests>(
    method: Method,
    params: Parameters<HostRequests[Method]>[0],
  ): ReturnType<HostRequests[Method]> {
    const id = this.nextId++;
    this.postMessage({ kind: "request", id, method, params });
    const result = new Promise((resolve, reject) => {
      this.responseHandlers.set(id, ({ result, error }) => {
        if (error === undefined) {
          resolve(result);
        } else {
          reject(new Error(error));
        }
      });
    });
    return result as ReturnType<HostRequests[Method]>;
  }

  handleResponse(response: ResponseMessage): void {
    this.responseHandlers.get(response.id)?.(response);
    this.responseHandlers.delete(response.id);
  }
}
