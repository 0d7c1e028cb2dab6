// Light or dark: the system's choice, until the user makes one.

import { computed, effect, signal } from "@preact/signals";
import { recall, remember } from "./storage.ts";

const KEY = "irlab.theme";
const system = matchMedia("(prefers-color-scheme: dark)");
const systemIsDark = signal(system.matches);
const chosen = signal(recall("localStorage", KEY));

export const isDark = computed(() => (chosen.value ? chosen.value === "dark" : systemIsDark.value));

export function toggleTheme(): void {
  chosen.value = isDark.value ? "light" : "dark";
  remember("localStorage", KEY, chosen.value);
}

export function applyTheme(): void {
  system.addEventListener("change", () => {
    systemIsDark.value = system.matches;
  });
  effect(() => {
    document.documentElement.dataset.theme = isDark.value ? "dark" : "light";
  });
}
