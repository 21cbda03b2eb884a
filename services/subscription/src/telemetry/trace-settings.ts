const PROTOCOLS = ["http/protobuf", "http/json"] as const;

type Protocol = (typeof PROTOCOLS)[number];

export type TraceSettings =
  | { readonly kind: "off" }
  | { readonly kind: "unusable"; readonly why: string }
  | { readonly kind: "on"; readonly protocol: Protocol; readonly hasTimeout: boolean };

/**
 * Decides whether to load the OpenTelemetry SDK, which reads the other `OTEL_` variables itself.
 */
export function traceSettingsOf(env: NodeJS.ProcessEnv): TraceSettings {
  const read = (name: string): string | undefined => env[name]?.trim() || undefined;
  /** The variable for traces wins over the one for all signals. */
  const exporterSetting = (suffix: string): { name: string; value: string } | undefined =>
    [`OTEL_EXPORTER_OTLP_TRACES_${suffix}`, `OTEL_EXPORTER_OTLP_${suffix}`].flatMap((name) => {
      const value = read(name);
      return value === undefined ? [] : { name, value };
    })[0];

  if (read("OTEL_SDK_DISABLED")?.toLowerCase() === "true") return { kind: "off" };
  const endpoint = exporterSetting("ENDPOINT");
  const exporters = read("OTEL_TRACES_EXPORTER")?.toLowerCase() ?? (endpoint ? "otlp" : "none");
  if (exporters === "none") return { kind: "off" };
  if (!exporters.split(/\s*,\s*/).includes("otlp")) {
    return unusable(`OTEL_TRACES_EXPORTER is "${exporters}", and only otlp is supported`);
  }
  // The SDK would send to localhost instead. The value is not shown, as it may hold a password.
  if (endpoint && !(/^https?:\/\//i.test(endpoint.value) && URL.canParse(endpoint.value))) {
    return unusable(`${endpoint.name} is not a URL that begins with http:// or https://`);
  }

  const asked = exporterSetting("PROTOCOL");
  const protocol = PROTOCOLS.find((each) => each === (asked?.value.toLowerCase() ?? PROTOCOLS[0]));
  if (protocol === undefined) {
    const supported = `only ${PROTOCOLS.join(" and ")} are supported, usually on port 4318`;
    return unusable(`${asked?.name} is "${asked?.value}", and ${supported}`);
  }
  return { kind: "on", protocol, hasTimeout: exporterSetting("TIMEOUT") !== undefined };
}

function unusable(why: string): TraceSettings {
  return { kind: "unusable", why };
}
