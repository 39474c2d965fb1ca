import createClient from "openapi-fetch";
import type { paths } from "../../generated/api";
import { sendSignedIn } from "../session/session";

export const api = createClient<paths>({ baseUrl: location.origin, fetch: sendSignedIn });

/** The service reads the text itself, so that its errors name the user's own lines. */
export function asYaml(text: string) {
  return { body: text as never, bodySerializer: () => text, headers: { "content-type": "application/yaml" } };
}
