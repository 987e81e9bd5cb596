const INSTALL_SCRIPTS = ["preinstall", "install", "postinstall", "prepublish", "preprepare", "prepare", "postprepare"];
/** These install git's hooks or check the package manager, and read no source. */
const HARMLESS =
  /^((npx|pnpm|yarn) (-y )?)?(husky( install)?|simple-git-hooks|lefthook install|only-allow \w+)( \|\| true)?$/;

/** Whether `command` may build or copy the package's own sources, going by the text of its `package.json`. */
export function buildsOnInstall(manifest: string, command: string): boolean {
  // pnpm, Yarn and Bun copy such a dependency where npm links it.
  if (/"file:|"injected"\s*:\s*true/.test(manifest)) return true;
  if (command.includes("--ignore-scripts")) return false;
  try {
    const { scripts } = JSON.parse(manifest.replace(/^\uFEFF/, ""));
    return INSTALL_SCRIPTS.some((name) => scripts?.[name] && !HARMLESS.test(scripts[name]));
  } catch {
    return true;
  }
}
