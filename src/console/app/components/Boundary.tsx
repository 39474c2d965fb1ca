import { Component, type ReactNode } from "react";
import { Notice } from "./states";

/** Keeps the rest of the console in place if a screen fails, as when its code is gone after an upgrade. */
export class Boundary extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error) {
    return { error };
  }

  override render() {
    if (!this.state.error) return this.props.children;
    return (
      <Notice tone="bad">This screen has failed: {this.state.error.message}. Reload the page; drafts are kept.</Notice>
    );
  }
}
