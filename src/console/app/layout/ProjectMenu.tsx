import { useNavigate, useParams } from "react-router";
import { api } from "../api/client";
import { body } from "../api/problem";
import { useLive } from "../api/queries";
import { Menu } from "../components/Menu";

export function ProjectMenu() {
  const { project } = useParams();
  const navigate = useNavigate();
  const projects = useLive(["projects"], () => body(api.GET("/v1/projects"))).data;
  const choice = (label: string, path: string) => ({ label, select: () => navigate(path) });
  const choices = [
    choice("All projects", "/"),
    ...(projects?.items ?? []).map(({ name }) => choice(name, `/projects/${name}`)),
    ...(projects?.nextCursor ? [choice("More…", "/projects")] : []),
  ];
  return <Menu label={project ? `Project: ${project}` : "All projects"} choices={choices} />;
}
