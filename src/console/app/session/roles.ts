import { createContext, useContext } from "react";
import { useParams } from "react-router";
import type { Api } from "../api/types";

export const ROLES: Api["AccessRole"][] = ["viewer", "operator", "admin"];
export const PrincipalContext = createContext<Api["Principal"]>({ name: "", grants: [] });

export function holds({ grants }: Api["Principal"], role: Api["AccessRole"], project?: string): boolean {
  const rank = (name: string) => (ROLES as string[]).indexOf(name);
  return grants.some((grant) => (!grant.project || grant.project === project) && rank(grant.role) >= rank(role));
}

/** Whether the user has this role in the URL's project, or outside one, in the whole service. */
export function useRole(role: Api["AccessRole"]): boolean {
  return holds(useContext(PrincipalContext), role, useParams().project);
}
