import { type ReactNode, useEffect } from "react";
import { api } from "../api/client";
import { body } from "../api/problem";
import { queries, refreshAfterChange, useLive } from "../api/queries";
import { Modal } from "../components/Modal";
import { Failure, Loading } from "../components/states";
import logo from "../logo.svg";
import { PrincipalContext } from "./roles";
import { SignIn } from "./SignIn";
import { renew, type Session, setSession, useSession } from "./session";

const POLL_MS = 60_000;
const MIN_RENEWAL_MS = 2_000;
/** A longer timeout would overflow. */
const MAX_RENEWAL_MS = 86_400_000;

/** Shows the console only to someone who has signed in. */
export function Gate({ refusal, children }: { refusal?: Error; children: ReactNode }) {
  const session = useSession();
  const isSignedOut = !session;
  useEffect(() => {
    if (isSignedOut) queries.removeQueries({ queryKey: ["live"] });
  }, [isSignedOut]);
  if (session) return <SignedIn session={session}>{children}</SignedIn>;
  return (
    <Entrance>
      <SignIn refusal={refusal} />
    </Entrance>
  );
}

function SignedIn({ session, children }: { session: Session; children: ReactNode }) {
  const me = useLive(
    ["me"],
    () => body(api.GET("/v1/me")),
    () => POLL_MS,
  );
  const expiresAt = me.data?.expiresAt;
  useEffect(() => {
    if (!session.isExpired && queries.getQueryState(["live", "me"])?.status !== "pending") refreshAfterChange();
  }, [session]);
  useEffect(() => {
    if (!expiresAt) return;
    const delay = Math.min(Math.max((Date.parse(expiresAt) - Date.now()) * 0.8, MIN_RENEWAL_MS), MAX_RENEWAL_MS);
    // If this fails, the first request that is refused tries again.
    const timer = setTimeout(() => renew(session).catch(() => {}), delay);
    return () => clearTimeout(timer);
  }, [session, expiresAt]);

  if (!me.data) {
    const waiting = me.error ? <Failure error={me.error} /> : <Loading />;
    return <Entrance>{session.isExpired ? <SignIn /> : waiting}</Entrance>;
  }
  return (
    <PrincipalContext value={me.data}>
      {children}
      {session.isExpired && (
        <Modal title="Your login has ended">
          <p>Sign in again to go on. What you have typed is kept.</p>
          <SignIn isAgain />
          <button type="button" onClick={() => setSession(null)}>
            Sign out, and discard it
          </button>
        </Modal>
      )}
    </PrincipalContext>
  );
}

function Entrance({ children }: { children: ReactNode }) {
  return (
    <main className="entrance card stack">
      <h1 className="brand">
        <img src={logo} alt="" /> Kubewright
      </h1>
      {children}
    </main>
  );
}
