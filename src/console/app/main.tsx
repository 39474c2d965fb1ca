import { QueryClientProvider } from "@tanstack/react-query";
import { setNonce } from "get-nonce";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { BrowserRouter } from "react-router";
import { queries } from "./api/queries";
import { nonce } from "./components/nonce";
import { Screens } from "./routes";
import { arrive } from "./session/arrival";
import { Gate } from "./session/Gate";
import "./styles/base.css";
import "./styles/layout.css";
import "./styles/components.css";
import "./styles/screens.css";

setNonce(nonce);
// A ticket that is pasted into an open tab changes only the fragment.
addEventListener("hashchange", () => location.hash.startsWith("#ticket=") && location.reload());

const refusal = await arrive();
createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <QueryClientProvider client={queries}>
      <BrowserRouter basename="/console" useTransitions={false}>
        <Gate refusal={refusal}>
          <Screens />
        </Gate>
      </BrowserRouter>
    </QueryClientProvider>
  </StrictMode>,
);
