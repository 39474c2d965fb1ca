import { useParams } from "react-router";

/** What the URL names, for a screen whose route has those parts. `home` is the project's path. */
export function usePlace() {
  const { project = "", name = "", id = "" } = useParams();
  return { project, name, id, home: `/projects/${project}` };
}
