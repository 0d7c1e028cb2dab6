import { useEffect, useState } from "preact/hooks";
import { notify, RELOAD } from "./notice.ts";

/** A module that the first result does not need. It is undefined until it has arrived. */
export function useLoaded<Module>(load: () => Promise<Module>): Module | undefined {
  const [loaded, setLoaded] = useState<Module | undefined>(undefined);
  useEffect(() => {
    // A new release may have taken the place of this one's files.
    const offerReload = (): void =>
      notify({ text: "A part of the page could not be loaded.", isError: true, action: RELOAD });
    load().then(setLoaded, offerReload);
  }, []);
  return loaded;
}
