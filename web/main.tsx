import "./styles/index.css";
import { createRoot } from "react-dom/client";
import { App } from "./app.js";
import { readAddress } from "./data/access.js";

const root = document.getElementById("root");
if (root) void readAddress().then(() => createRoot(root).render(<App />));
