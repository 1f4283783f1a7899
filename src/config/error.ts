/** A mistake that the operator can mend. Its message names the place and the fix, and holds no secret. */
export class ConfigError extends Error {
  override readonly name = "ConfigError";
}
