import type { UseQueryResult } from "@tanstack/react-query";
import { type ReactNode, useEffect, useEffectEvent } from "react";
import { Failure, Loading } from "../components/states";

/** The inside of a dialog from which there is only the way back. */
export function Obstacle({ onClose, children }: { onClose: () => void; children: ReactNode }) {
  return (
    <>
      {children}
      <div className="actions">
        <button type="button" onClick={onClose}>
          Back
        </button>
      </div>
    </>
  );
}

interface Props<T> {
  preview: UseQueryResult<T>;
  onClose: () => void;
  onRefused?: (error: Error) => void;
  children: (preview: T) => ReactNode;
}

/** Nothing can be applied while the preview is being made anew, or has failed. */
export function Previewed<T>({ preview: { data, error, isFetching }, onClose, onRefused, children }: Props<T>) {
  const refused = useEffectEvent((error: Error) => onRefused?.(error));
  useEffect(() => {
    if (error) refused(error);
  }, [error]);
  if (data !== undefined && !error && !isFetching) return children(data);
  return (
    <Obstacle onClose={onClose}>
      {error && !isFetching ? <Failure error={error} /> : <Loading>Planning…</Loading>}
    </Obstacle>
  );
}
