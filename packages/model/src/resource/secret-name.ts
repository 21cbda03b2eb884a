export const SECRET_NAME_LENGTH_MAX = 253;

/** One file's name. With no slash and no leading dot, it cannot reach outside `--secrets`. */
export function isSecretName(name: string): boolean {
  return name.length <= SECRET_NAME_LENGTH_MAX && /^[\w-][\w.-]*$/.test(name);
}
