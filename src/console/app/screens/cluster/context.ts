import { useOutletContext } from "react-router";
import { api } from "../../api/client";
import { body } from "../../api/problem";
import { useLive } from "../../api/queries";
import type { Api } from "../../api/types";
import { usePlace } from "../../components/place";

export interface Read {
  cluster: Api["Cluster"];
  etag: string;
}

/** A screen shows the stored observation at once, and says how old it is. */
export const ANY_AGE = 365 * 86_400;

export async function readCluster(project: string, name: string, maxAge: number): Promise<Read> {
  const params = { path: { project, name }, query: { maxAge } };
  const { data, response } = await api.GET("/v1/projects/{project}/clusters/{name}", { params });
  return { cluster: data as Api["Cluster"], etag: response.headers.get("etag") ?? "" };
}

export function useCluster(): Read {
  return useOutletContext<Read>();
}

export function useNodes() {
  const { project, name } = usePlace();
  const params = { path: { project, name }, query: { maxAge: ANY_AGE } };
  return useLive(["nodes", project, name], () =>
    body(api.GET("/v1/projects/{project}/clusters/{name}/nodes", { params })),
  );
}
