import { startJira } from "../support/jira/index.js";
import { projectContract } from "./project-contract.js";

projectContract(startJira, { cutsLongComments: true, spaceInLabels: "_" });
