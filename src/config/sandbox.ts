import { knownSecrets } from "../agents/secrets.js";
import { withLogin } from "../workspace/registries/own-settings.js";
import { createSandbox, type Sandbox } from "../workspace/sandbox.js";
import { type OperatorConfig, secretEnvNames } from "./operator.js";

type Env = NodeJS.ProcessEnv;

const registriesOf = ({ sandbox }: OperatorConfig, env: Env) =>
  sandbox.registries.map((entry) => withLogin(entry, env));

/** The sandbox that the operator's config describes. `home` is THE_LOOP_HOME. */
export const openSandbox = (config: OperatorConfig, { home, env }: { home: string; env: Env }): Sandbox =>
  createSandbox(
    { ...config.sandbox, registries: registriesOf(config, env), caps: config.limits },
    { home, env, secretEnv: secretEnvNames(config) },
  );

/** The values that nothing posted, stored, logged or committed may show. */
export function secretsOf(config: OperatorConfig, env: Env): string[] {
  const variables = {
    secretEnv: secretEnvNames(config),
    passEnv: config.sandbox.passEnv,
    define: config.agents.define,
  };
  const tokens = registriesOf(config, env).flatMap(({ secrets }) => secrets);
  return knownSecrets(variables, env, tokens);
}
