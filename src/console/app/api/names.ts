import { body } from "./problem";
import type { Listing } from "./queries";

type List = (page: { limit: number; cursor?: string }) => Promise<{ data?: Listing<{ name: string }> }>;

/** A `PUT` replaces what has that name, which a form for something new must not. */
export async function refuseTaken(name: string, list: List): Promise<void> {
  let cursor: string | undefined;
  do {
    const page = await body(list({ limit: 1000, cursor }));
    if (page.items.some((it) => it.name === name)) throw new Error(`the name ${name} is taken`);
    cursor = page.nextCursor ?? undefined;
  } while (cursor);
}
