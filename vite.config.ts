import { fileURLToPath } from "node:url";
import { defineConfig, type Plugin, type UserConfig } from "vite";
import { VitePWA } from "vite-plugin-pwa";
import { manual } from "./web/manual/plugin.ts";

const path = (name: string): string => fileURLToPath(new URL(name, import.meta.url));

function config(folder: string, input: Record<string, string>): UserConfig {
  return {
    root: path("web"),
    base: "./",
    appType: "mpa",
    build: {
      outDir: path(`dist/${folder}`),
      emptyOutDir: true,
      assetsInlineLimit: 0,
      modulePreload: false,
      // The index of the manual's search is larger than the default, and is loaded only for a search.
      chunkSizeWarningLimit: 1000,
      license: { fileName: "licenses.md" },

      cssTarget: ["chrome123", "firefox120", "safari17.5"],
      rolldownOptions: {
        input,
        external: [/^node:/],
        preserveEntrySignatures: "exports-only",
        // A script that others name keeps its name; a page's own script is named by its content.
        output: {
          entryFileNames: ({ name }) => (name in input && name !== "index" ? "[name].js" : "assets/[name]-[hash].js"),
          // The package exports its engine.
          assetFileNames: ({ names }) =>
            folder === "package" && names[0]?.endsWith(".wasm") ? "irlab.wasm" : "assets/[name]-[hash][extname]",
        },
      },
    },
  };
}

/** CodeMirror writes a `<style>` element outside a shadow root, which the page's policy forbids. This has
 * it adopt a style sheet there too. */
const adoptedStyles: Plugin = {
  name: "adopted-styles",
  transform: { filter: { id: /style-mod/ }, handler: (code) => code.replace("!root.head && ", "") },
};

const embed = path("web/element/embed.ts");

const site = (): UserConfig => ({
  ...config("site", { index: path("web/index.html"), embed }),
  publicDir: path("static/public"),
  // Not Vite's usual port, where the offline copy would stand in for other projects.
  preview: { port: 8642, cors: true },
  plugins: [
    adoptedStyles,
    manual(path(".")),
    VitePWA({
      injectRegister: false,
      manifest: false,
      workbox: {
        globPatterns: ["**/*.{html,js,css,wasm,woff2,svg,webmanifest}"],
        maximumFileSizeToCacheInBytes: 16 << 20,
        ignoreURLParametersMatching: [/./],
        navigateFallback: null,
        inlineWorkboxRuntime: true,
        skipWaiting: true,
        clientsClaim: true,
      },
    }),
  ],
});

const npmPackage = (): UserConfig => ({
  ...config("package", {
    browser: path("web/api/browser.ts"),
    node: path("web/api/node.ts"),
    cli: path("web/api/cli.ts"),
    thread: path("web/engine/thread.ts"),
    embed,
  }),
  publicDir: false,
});

export default defineConfig(({ mode }) => (mode === "package" ? npmPackage() : site()));
