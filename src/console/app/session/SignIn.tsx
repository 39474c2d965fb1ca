import { useMutation } from "@tanstack/react-query";
import { body, statusOf } from "../api/problem";
import { useOnce } from "../api/queries";
import { Field, Form, text } from "../components/form";
import { Failure } from "../components/states";
import { begin } from "./oidc";
import { anonymous, setSession } from "./session";

async function signInWithToken(form: FormData) {
  const token = text(form, "token");
  if (/[^!-~]/.test(token)) throw new Error("that is not a token: it has a space or a special character");
  await anonymous.GET("/v1/me", { headers: { authorization: `Bearer ${token}` } }).catch((error) => {
    throw statusOf(error) === 401 ? new Error("this token is wrong, has expired or has been revoked") : error;
  });
  setSession({ token });
}

export function SignIn({ refusal, isAgain = false }: { refusal?: Error; isAgain?: boolean }) {
  const methods = useOnce(["sign-in"], () => body(anonymous.GET("/v1/sign-in")));
  const oidc = methods.data?.oidc;
  const attempt = useMutation({ mutationFn: (run: () => Promise<void>) => run() });
  const error = attempt.isIdle ? (refusal ?? methods.error) : attempt.error;
  return (
    <div className="stack">
      {error && <Failure error={error} />}
      {oidc && (
        <button type="button" className="primary" onClick={() => attempt.mutate(() => begin(oidc, isAgain))}>
          Sign in with {new URL(oidc.authorizationEndpoint).hostname}
        </button>
      )}
      <Form onSubmit={(form) => attempt.mutate(() => signInWithToken(form))}>
        <Field label="Token" name="token" type="password" required />
        <button type="submit" className={oidc ? undefined : "primary"}>
          Sign in with a token
        </button>
      </Form>
      <p className="muted">
        Or run <code>kubewright console</code>, which opens this page signed in.
      </p>
    </div>
  );
}
