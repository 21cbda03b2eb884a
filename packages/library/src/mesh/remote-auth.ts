import type { Storable } from "@millrace/operations/manifests";

const LOOPBACK_HOST = /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/;

/**
 * For an Endpoint that leads to a stand-in. A test must not ask the real provider for a token, so
 * OAuth2 is kept only if the tokens come from this machine, as they do from another stand-in.
 */
export function withoutRemoteAuth(storable: Storable): Storable {
  const { manifest } = storable;
  if (manifest.kind !== "Endpoint") return storable;
  const { auth, ...spec } = manifest.spec;
  const isRemote = auth?.oauth2 && !LOOPBACK_HOST.test(new URL(auth.oauth2.tokenUrl).hostname);
  return isRemote ? { ...storable, manifest: { ...manifest, spec } } : storable;
}
