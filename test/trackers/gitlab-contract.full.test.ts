import { startGitLab } from "../support/gitlab/index.js";
import { forgeContract } from "./forge-contract.js";

forgeContract(startGitLab);
