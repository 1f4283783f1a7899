import { unescape as decode } from "node:querystring";
import type { Env } from "../contract/platform.ts";

/** OpenTelemetry's standard variables, if they name a collector and do not turn traces off. */
export function traceVariables(env: Env): Env | undefined {
  const hasCollector = env.OTEL_EXPORTER_OTLP_ENDPOINT ?? env.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT;
  const isOff = env.OTEL_SDK_DISABLED?.toLowerCase() === "true" || !/otlp/i.test(env.OTEL_TRACES_EXPORTER ?? "otlp");
  if (!hasCollector || isOff) return undefined;
  return Object.fromEntries(Object.entries(env).filter(([name]) => name.startsWith("OTEL_")));
}

/** What is sent to the collector with each export. */
export function traceHeaders(env: Env): [name: string, value: string][] {
  const pairs = `${env.OTEL_EXPORTER_OTLP_HEADERS ?? ""},${env.OTEL_EXPORTER_OTLP_TRACES_HEADERS ?? ""}`;
  return [...pairs.matchAll(/([^,=]+)=([^,]+)/g)].map(([, name = "", value = ""]) => [name, decode(value.trim())]);
}
