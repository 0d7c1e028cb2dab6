// Browser storage, which may be full or refused.

type Area = "localStorage" | "sessionStorage";

export function recall(area: Area, key: string): string | undefined {
  return attempt(() => window[area].getItem(key)) ?? undefined;
}

/** Says whether it worked. */
export function remember(area: Area, key: string, value: string): boolean {
  return attempt(() => window[area].setItem(key, value) ?? true) ?? false;
}

export function forget(area: Area, key: string): void {
  attempt(() => window[area].removeItem(key));
}

export function storedKeys(area: Area): string[] {
  return attempt(() => Object.keys(window[area])) ?? [];
}

export function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
