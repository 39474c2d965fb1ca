// A real OpenID provider: the certified `oidc-provider`, which here insists on PKCE and rotates refresh tokens.

import { once } from "node:events";
import { createServer } from "node:http";
import Provider from "oidc-provider";
import { freePort, type Service } from "./service";

/** Its one user is `ops-1`, in the group `shop-devs`. It also sets the service up for it. */
export async function startProvider(service: Service, { secret = "", tokenSeconds = 3600 }) {
  const port = await freePort();
  const issuer = `http://127.0.0.1:${port}`;
  const client = {
    client_id: "kubewright",
    redirect_uris: [`${service.url}/console/callback`],
    grant_types: ["authorization_code", "refresh_token"],
    ...(secret ? { client_secret: secret } : { token_endpoint_auth_method: "none" }),
  };
  const provider = new Provider(issuer, {
    clients: [client],
    claims: { openid: ["sub"], groups: ["groups"] },
    conformIdTokenClaims: false,
    features: { devInteractions: { enabled: false } },
    findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, groups: ["shop-devs"] }) }),
    issueRefreshToken: () => true,
    pkce: { required: () => true },
    rotateRefreshToken: true,
    ttl: { IdToken: tokenSeconds },
  });
  const grants: string[] = [];
  provider.on("grant.success", (context) => grants.push(context.oidc.params.grant_type));
  provider.on("grant.error", (_, error) => grants.push(`refused: ${error.message}`));
  const answer = provider.callback();
  const server = createServer(async (request, response) => {
    if (!request.url?.startsWith("/interaction/")) return answer(request, response);
    if (!request.url.includes("?")) {
      const form = "<form><button name=say value=yes>Allow</button><button name=say value=no>Deny</button></form>";
      return response.setHeader("content-type", "text/html").end(`<link rel=icon href=data:,>${form}`);
    }
    const { params } = await provider.interactionDetails(request, response);
    const grant = new provider.Grant({ accountId: "ops-1", clientId: params.client_id });
    grant.addOIDCScope(params.scope);
    const allowed = { login: { accountId: "ops-1" }, consent: { grantId: await grant.save() } };
    const denied = { error: "access_denied", error_description: "the user said no" };
    await provider.interactionFinished(request, response, request.url.endsWith("yes") ? allowed : denied);
  }).listen(port, "127.0.0.1");
  await once(server.unref(), "listening");
  service.flags.push(`--oidc-issuer=${issuer}`, "--oidc-audience=kubewright", "--oidc-role=shop-devs=operator@default");
  if (secret) service.environment.KUBEWRIGHT_OIDC_CLIENT_SECRET = secret;
  return grants;
}
