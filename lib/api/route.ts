import type { z } from "zod";
import type { Permission } from "@/lib/core/access";
import type { Actor } from "@/lib/server/actor";
import type { Context } from "@/lib/server/context";

export interface Call {
  ctx: Context;
  actor: Actor;
  request: Request;
  /** A `:name` part of the path. */
  param(name: string): string;
  query: Record<string, string>;
  /** The parsed JSON, for a route that declares a `body` schema. The feature validates it. */
  body: unknown;
  /** The body, decompressed, for a route that reads it itself. */
  chunks(): AsyncIterable<Uint8Array>;
}

/** One operation. The router and the OpenAPI document are both made from these. */
export interface Route {
  method: "GET" | "POST" | "PUT" | "DELETE";
  /** Under /api/v1, unless `atRoot`. */
  path: string;
  atRoot?: boolean;
  summary: string;
  /** What the feature behind it checks. It is stated here for the document, and a test holds the two together. */
  permission: Permission | "operator" | "member";
  /** All that it does is an append, which fails if the key has been revoked. That saves a look-up. */
  checksKeyAgain?: boolean;
  query?: z.ZodObject;
  /** A schema for JSON, or the media types of a body that the route reads itself. */
  body?: z.ZodType | string[];
  /** A schema for JSON, or the media types of anything else. */
  answer: z.ZodType | string[];
  /** Gives a Response, or a value to send as JSON. */
  handle(call: Call): Promise<unknown>;
  /** Turns any failure's problem into the form that the route's own protocol has for it. */
  restate?(request: Request, problem: Response): Promise<Response>;
}

export const fullPath = ({ path, atRoot }: Route): string => (atRoot ? path : `/api/v1${path}`);
