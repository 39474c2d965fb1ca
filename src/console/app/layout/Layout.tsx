import { useContext } from "react";
import { Link, NavLink, Outlet, useLocation, useParams } from "react-router";
import { FeedContext, useFeed } from "../api/events";
import type { Api } from "../api/types";
import { Boundary } from "../components/Boundary";
import { Page } from "../components/Page";
import { Denied, Notice } from "../components/states";
import logo from "../logo.svg";
import { holds, PrincipalContext } from "../session/roles";
import { setSession } from "../session/session";
import { ProjectMenu } from "./ProjectMenu";
import { ThemeMenu } from "./ThemeMenu";

type Entry = [label: string, path: string, needs?: Api["AccessRole"]];

const IN_PROJECT: Entry[] = [
  ["Clusters", ""],
  ["Jobs", "jobs"],
  ["Activity", "activity"],
  ["Templates", "templates"],
  ["Rollouts", "rollouts"],
  ["Credentials", "credentials"],
  ["Tokens", "tokens", "admin"],
  ["Webhooks", "webhooks", "admin"],
  ["Triggers", "triggers", "admin"],
  ["Audit log", "audit", "admin"],
];

const IN_SERVICE: Entry[] = [
  ["Clusters", ""],
  ["Projects", "projects"],
  ["Tokens", "tokens", "admin"],
  ["Audit log", "audit", "admin"],
];

export function Layout() {
  const { project, name, id } = useParams();
  const { pathname } = useLocation();
  const me = useContext(PrincipalContext);
  const isDenied = project !== undefined && !holds(me, "viewer", project);
  const feed = useFeed(isDenied ? undefined : project);
  const entries = (project ? IN_PROJECT : IN_SERVICE).filter(([, , needs]) => !needs || holds(me, needs, project));
  return (
    <div className="layout">
      <header className="sidebar">
        <a className="skip" href="#main">
          Skip to the content
        </a>
        <Link to="/" className="brand">
          <img src={logo} alt="" /> Kubewright
        </Link>
        <ProjectMenu />
        <nav aria-label="Sections">
          {entries.map(([label, path]) => (
            <NavLink key={path} to={path} end={!path && !pathname.includes("/clusters/")}>
              {label}
            </NavLink>
          ))}
        </nav>
        <div className="account">
          <span className="muted">{me.name}</span>
          <ThemeMenu />
          <button type="button" className="small" onClick={() => setSession(null)}>
            Sign out
          </button>
        </div>
      </header>
      <main id="main" className="stack" tabIndex={-1}>
        {feed.state === "lost" && <Notice tone="warn">Live updates have stopped. Reconnecting…</Notice>}
        <FeedContext value={feed}>
          <Boundary key={[project, name, id, pathname.split("/")[3]].join("/")}>
            {isDenied ? (
              <Page title={project}>
                <Denied needs="viewer" />
              </Page>
            ) : (
              <Outlet />
            )}
          </Boundary>
        </FeedContext>
      </main>
    </div>
  );
}
