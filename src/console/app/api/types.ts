import type { components } from "../../generated/api";

/** The schemas of the OpenAPI document, by name. */
export type Api = components["schemas"];
