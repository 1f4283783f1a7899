// The page itself. It holds no data, so it needs no token.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { Hono } from "hono";
import { packageRoot } from "../../shared/package-root.ts";

const FILES = [
  { path: "/", name: "index.html", type: "text/html; charset=utf-8" },
  { path: "/main.js", name: "main.js", type: "text/javascript; charset=utf-8" },
  { path: "/style.css", name: "style.css", type: "text/css; charset=utf-8" },
  { path: "/icon.svg", name: "icon.svg", type: "image/svg+xml" },
];

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "connect-src 'self'",
  "img-src 'self' blob:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
  "trusted-types 'none'",
].join("; ");

export function pageRoutes(): Hono {
  // The page's addresses are relative, so that a proxy can put the bridge under any path.
  const app = new Hono().on("GET", ["/", "/console"], (c) => c.redirect("console/"));
  for (const { path, name, type } of FILES) {
    app.get(`/console${path}`, async (c) =>
      c.body(await readFile(join(packageRoot(), "dist", "console", name), "utf8"), 200, {
        "Content-Type": type,
        "Content-Security-Policy": POLICY,
        "Referrer-Policy": "no-referrer",
      }),
    );
  }
  return app;
}
