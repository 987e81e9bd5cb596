import { type LoadSessionResponse, PROTOCOL_VERSION, RequestError } from "@agentclientprotocol/sdk";
import type { AgentProcess } from "./agent-process.js";
import { detailsOf, Fault, needsLogin } from "./faults.js";
import type { Launch } from "./launch.js";
import { words } from "./words.js";

export interface Conversation {
  id: string;
  /** The modes and options that the agent offered when it was opened. */
  offers: LoadSessionResponse;
  takesPictures: boolean;
}

/** Greets a new process, which can then load or begin a conversation in `cwd`. */
export async function initialize({ agent }: AgentProcess, launch: Launch, cwd: string) {
  const hello = await agent.request("initialize", { protocolVersion: PROTOCOL_VERSION, clientCapabilities: {} });
  if (hello.protocolVersion !== PROTOCOL_VERSION) {
    throw new Fault("setup", words.otherProtocol(launch.name, hello.protocolVersion));
  }
  const { mcpServers } = launch;
  const transports: Record<string, unknown> = { ...hello.agentCapabilities?.mcpCapabilities };
  for (const server of mcpServers) {
    if ("url" in server && !transports[server.type])
      throw new Fault("setup", words.noMcpTransport(launch.name, server));
  }
  const methodId = launch.keys.length > 0 ? launch.preset?.authMethod : undefined;
  if (methodId && launch.sandboxed) await agent.request("authenticate", { methodId });

  // Outside a sandbox the operator's own login comes first, since authenticating would replace it.
  async function loggedIn<T>(request: () => Promise<T>): Promise<T> {
    try {
      return await request();
    } catch (error) {
      if (!methodId || !needsLogin(error)) throw error;
      await agent.request("authenticate", { methodId });
      return request();
    }
  }

  const takesPictures = hello.agentCapabilities?.promptCapabilities?.image === true;
  return {
    async load(id: string): Promise<Conversation> {
      if (!hello.agentCapabilities?.loadSession) throw new Error(words.cannotLoad);
      const offers = await loggedIn(() => agent.request("session/load", { sessionId: id, cwd, mcpServers }));
      return { id, offers: offers ?? {}, takesPictures };
    },
    async begin(): Promise<Conversation> {
      const offers = await loggedIn(() => agent.request("session/new", { cwd, mcpServers }));
      return { id: offers.sessionId, offers, takesPictures };
    },
  };
}

/** Loading resets both, and the agent can change its own mode during a turn. */
export async function setModelAndMode(
  { agent }: AgentProcess,
  launch: Launch,
  { id: sessionId, offers }: Conversation,
) {
  const { name, model, preset } = launch;
  const option = offers.configOptions?.find(({ category }) => category === "model");
  try {
    if (model && option) {
      await agent.request("session/set_config_option", { sessionId, configId: option.id, value: model });
    } else if (model) await agent.request("session/set_model", { sessionId, modelId: model });
  } catch (error) {
    if (!model || !(error instanceof RequestError) || needsLogin(error)) throw error;
    throw new Fault("setup", words.noSuchModel(name, model, detailsOf(error)));
  }
  const modeId = preset?.modes?.[launch.sandboxed ? "sandboxed" : "open"];
  if (modeId && offers.modes?.availableModes.some(({ id }) => id === modeId)) {
    await agent.request("session/set_mode", { sessionId, modeId });
  }
}
