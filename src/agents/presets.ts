export type PresetName = "claude" | "codex" | "gemini" | "opencode";

/** The variables that tell an agent where one provider's model is, and its key. */
export interface Gateway {
  urlEnv: string;
  /** The provider's own address, for when `urlEnv` is not set. A gateway from the config has none. */
  url?: string;
  /** Any one is enough. */
  keys: string[];
}

export interface Preset {
  title: string;
  command: [string, ...string[]];
  install: string;
  /** The providers that it can use. A key for any one is enough. */
  gateways: Gateway[];
  /** The variables that point it at a gateway, and others that are handed on when the operator has set them. */
  passEnv: string[];
  /** Those of them that `env` reads as JSON. */
  jsonEnv?(passed: Record<string, string>): string[];
  /** Its fixed environment, given the variables that were handed on. */
  env(context: {
    passed: Record<string, string>;
    model: string | undefined;
    sandboxed: boolean;
  }): Record<string, string>;
  /** A shell script that runs before it in a sandbox, for settings that it takes only from a file in its home. */
  prepareHome?: string;
  /** The ACP method that makes it take the key from its environment. */
  authMethod?: string;
  /** In a sandbox it works unasked. Outside one, it asks. */
  modes?: { sandboxed: string; open: string };
  /**
   * A running total of cost spans the conversation, unless this is given. Then it spans the process, and starts from
   * the number that this shell script prints for the conversation in `$1`, or else from zero.
   */
  costAtLoad?: string;
  /** It counts the tokens of a turn's last model request only, so those of a longer turn are unknown. */
  countsLastRequest?: true;
}

// Left to itself it retries a usage limit for minutes, which the-loop waits out without a process.
const geminiSettings = {
  privacy: { usageStatisticsEnabled: false },
  general: { enableAutoUpdate: false, maxAttempts: 3 },
};

const anthropic = { urlEnv: "ANTHROPIC_BASE_URL", url: "https://api.anthropic.com" };
const openai = { urlEnv: "OPENAI_BASE_URL", url: "https://api.openai.com/v1" };
const google = {
  urlEnv: "GOOGLE_GEMINI_BASE_URL",
  url: "https://generativelanguage.googleapis.com",
  keys: ["GEMINI_API_KEY"],
};

/** The providers whose address OpenCode takes only from its settings. These variables are set by the relay. */
function opencodeAddresses(passed: Record<string, string>): [provider: string, url: string][] {
  const addresses = {
    google: passed.GOOGLE_GEMINI_BASE_URL && `${passed.GOOGLE_GEMINI_BASE_URL}/v1beta`,
    openrouter: passed.OPENROUTER_BASE_URL,
    opencode: passed.OPENCODE_BASE_URL,
  };
  return Object.entries(addresses).flatMap(([provider, url]) => (url ? [[provider, url]] : []));
}

function opencodeSettings(passed: Record<string, string>): string {
  const settings = JSON.parse(passed.OPENCODE_CONFIG_CONTENT ?? "{}");
  for (const [name, baseURL] of opencodeAddresses(passed)) {
    const given = settings.provider?.[name];
    settings.provider = { ...settings.provider, [name]: { ...given, options: { ...given?.options, baseURL } } };
  }
  return JSON.stringify(settings);
}

export const presets: Record<PresetName, Preset> = {
  claude: {
    title: "Claude Code",
    command: ["claude-agent-acp"],
    install: "npm install -g @agentclientprotocol/claude-agent-acp@0.101.0",
    gateways: [{ ...anthropic, keys: ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN"] }],
    passEnv: ["ANTHROPIC_BASE_URL", "ANTHROPIC_MODEL"],
    env: ({ model, sandboxed }) => ({
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      // Otherwise the latest commits' subjects, which an author wrote, go into a reviewer's system prompt.
      CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS: "1",
      CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION: "false",
      DISABLE_AUTOUPDATER: "1",
      DISABLE_TELEMETRY: "1",
      // By default it retries a refused key in silence for minutes.
      CLAUDE_CODE_MAX_RETRIES: "2",
      // Without this, root is not offered the mode that works unasked.
      ...(sandboxed && { IS_SANDBOX: "1" }),
      ...(model && { ANTHROPIC_MODEL: model }),
    }),
    modes: { sandboxed: "bypassPermissions", open: "default" },
    // It saves its total when it exits in good order, and not when it is killed.
    costAtLoad: `sed -n 's/^{"type":"cost-state".*"totalCostUSD":\\([0-9.e-]*\\).*/\\1/p' ~/.claude/projects/*/"$1".jsonl`,
  },
  codex: {
    title: "Codex",
    command: ["codex-acp"],
    install: "npm install -g @agentclientprotocol/codex-acp@2.13.0",
    gateways: [{ ...openai, keys: ["CODEX_API_KEY", "OPENAI_API_KEY"] }],
    passEnv: ["OPENAI_BASE_URL", "CODEX_CONFIG"],
    jsonEnv: () => ["CODEX_CONFIG"],
    env: ({ passed, model }) => {
      const gateway = passed.OPENAI_BASE_URL && {
        name: "Gateway",
        base_url: passed.OPENAI_BASE_URL,
        wire_api: "responses",
        env_key: passed.CODEX_API_KEY ? "CODEX_API_KEY" : "OPENAI_API_KEY",
      };
      return {
        NO_BROWSER: "1",
        ...(gateway && { MODEL_PROVIDER: "gateway" }),
        CODEX_CONFIG: JSON.stringify({
          analytics: { enabled: false },
          check_for_update_on_startup: false,
          ...(gateway && { model_provider: "gateway", model_providers: { gateway } }),
          ...JSON.parse(passed.CODEX_CONFIG ?? "{}"),
          ...(model && { model }),
        }),
      };
    },
    authMethod: "api-key",
    modes: { sandboxed: "agent-full-access", open: "workspace-write" },
  },
  gemini: {
    title: "Gemini CLI",
    command: ["gemini", "--acp"],
    install: "npm install -g @google/gemini-cli@0.72.0",
    gateways: [google],
    passEnv: ["GOOGLE_GEMINI_BASE_URL", "GEMINI_MODEL"],
    env: ({ model }) => ({
      GEMINI_CLI_TRUST_WORKSPACE: "true",
      NO_BROWSER: "1",
      ...(model && { GEMINI_MODEL: model }),
    }),
    prepareHome: `mkdir -p ~/.gemini && echo '${JSON.stringify(geminiSettings)}' > ~/.gemini/settings.json`,
    authMethod: "gemini-api-key",
    modes: { sandboxed: "yolo", open: "default" },
  },
  opencode: {
    title: "OpenCode",
    command: ["opencode", "acp"],
    install: "npm install -g opencode-ai@1.19.5",
    gateways: [
      { ...anthropic, keys: ["ANTHROPIC_API_KEY"] },
      { ...openai, keys: ["OPENAI_API_KEY"] },
      google,
      { urlEnv: "OPENROUTER_BASE_URL", url: "https://openrouter.ai/api/v1", keys: ["OPENROUTER_API_KEY"] },
      { urlEnv: "OPENCODE_BASE_URL", url: "https://opencode.ai/zen/v1", keys: ["OPENCODE_API_KEY"] },
    ],
    passEnv: ["ANTHROPIC_BASE_URL", "OPENAI_BASE_URL", "OPENCODE_CONFIG_CONTENT", "OPENCODE_DISABLE_MODELS_FETCH"],
    jsonEnv: (passed) => (opencodeAddresses(passed).length > 0 ? ["OPENCODE_CONFIG_CONTENT"] : []),
    env: ({ passed, sandboxed }) => ({
      // It needs the version in the address, where Claude Code adds it.
      ...(passed.ANTHROPIC_BASE_URL && { ANTHROPIC_BASE_URL: passed.ANTHROPIC_BASE_URL.replace(/(\/v1)?\/?$/, "/v1") }),
      ...(opencodeAddresses(passed).length > 0 && { OPENCODE_CONFIG_CONTENT: opencodeSettings(passed) }),
      OPENCODE_DISABLE_AUTOUPDATE: "1",
      ...(!sandboxed && { OPENCODE_PERMISSION: JSON.stringify({ edit: "ask", bash: "ask" }) }),
    }),
    countsLastRequest: true,
  },
};

export const keyNamesOf = (gateways: Gateway[]): string[] => gateways.flatMap(({ keys }) => keys);

export const presetNames = Object.keys(presets) as PresetName[];
