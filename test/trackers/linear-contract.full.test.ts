import { startLinear } from "../support/linear/index.js";
import { projectContract } from "./project-contract.js";

projectContract(startLinear);
