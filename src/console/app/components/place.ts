import { flushSync } from "react-dom";
import { useNavigate, useParams } from "react-router";

/** What the URL names, for a screen whose route has those parts. `home` is the project's path. */
export function usePlace() {
  const { project = "", name = "", id = "" } = useParams();
  return { project, name, id, home: `/projects/${project}` };
}

/** For leaving the screen of something that has been deleted, before it is read again. */
export function useLeave(): (to: string) => void {
  const navigate = useNavigate();
  return (to) => flushSync(() => void navigate(to, { replace: true }));
}
