import { useNavigate } from "react-router";
import { api } from "../../api/client";
import { body } from "../../api/problem";
import { useLive } from "../../api/queries";
import { usePlace } from "../../components/place";

/** Gives a function that opens a job's screen. */
export function useFollow(): (id: string) => void {
  const [navigate, { home }] = [useNavigate(), usePlace()];
  return (id) => void navigate(`${home}/jobs/${id}`);
}

export function useJob(id: string) {
  const { project } = usePlace();
  const read = () => body(api.GET("/v1/projects/{project}/jobs/{id}", { params: { path: { project, id } } }));
  // Steps are not events.
  return useLive(["job", project, id], read, (job) => (job && !job.finishedAt ? 1_500 : 60_000));
}
