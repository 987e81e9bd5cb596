import { shippedLoops } from "../../src/config/loops/shipped.js";
import { defaultKeywords } from "../../src/config/vocabulary.js";

export const DEFAULT_KEYWORDS = defaultKeywords(shippedLoops());
