import { request, requestAll } from "./http";

/** The REST routes of one namespace. */
export class Client {
  readonly root: string;

  constructor(readonly namespace: string) {
    this.root = `/api/v1/namespaces/${encodeURIComponent(namespace)}`;
  }

  /** The rows of a view of schema coa. */
  view<T>(name: string, query: Record<string, string> = {}, signal?: AbortSignal): Promise<T[]> {
    return requestAll<T>(`${this.root}/views/${name}`, query, signal);
  }

  /** The rows of a set-returning function of schema coa. */
  async rows<T>(name: string, parameters: object = {}, signal?: AbortSignal): Promise<T[]> {
    return (await this.post<{ rows: T[] }>(`functions/${name}`, parameters, signal)).rows;
  }

  /** The value of any other function of schema coa. */
  async call<T>(name: string, parameters: object = {}, signal?: AbortSignal): Promise<T> {
    return (await this.post<{ result: T }>(`functions/${name}`, parameters, signal)).result;
  }

  post<T>(path: string, body: object = {}, signal?: AbortSignal): Promise<T> {
    return request<T>("POST", `${this.root}/${path}`, { body, signal });
  }
}
