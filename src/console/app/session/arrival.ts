import { CALLBACK, finish } from "./oidc";
import { askOtherTabs, exchange } from "./session";

/** Signs in with what the URL has brought, and takes that out of it. Gives the error, if that fails. */
export async function arrive(): Promise<Error | undefined> {
  const ticket = new URLSearchParams(location.hash.slice(1)).get("ticket");
  const answer = new URLSearchParams(location.search);
  const path = location.pathname === "/" ? "/console/" : location.pathname;
  history.replaceState(history.state, "", path + location.search);
  try {
    if (path === CALLBACK) await finish(answer);
    else if (ticket) await exchange({ ticket });
    else await askOtherTabs();
  } catch (error) {
    return error as Error;
  }
}
