// Which drafts are open in which tab. Each holds a lock, which the browser frees however the tab ends. There are no
// locks without HTTPS or `localhost`.

const prefixOf = (id: string): string => `irlab.draft ${id} `;

/** Marks a draft as open, until the function that this gives is called. */
export async function hold(id: string, writer: string): Promise<() => void> {
  return new Promise((held) => {
    const wait = (): Promise<void> => new Promise((release) => held(release));
    const request = navigator.locks?.request(prefixOf(id) + writer, { mode: "shared" }, wait);
    (request ?? Promise.reject()).catch(() => held(() => {}));
  });
}

export async function isOpenElsewhere(id: string, writer: string): Promise<boolean> {
  const locks = await navigator.locks?.query().catch(() => undefined);
  const prefix = prefixOf(id);
  return locks?.held?.some(({ name }) => name?.startsWith(prefix) && name !== prefix + writer) ?? false;
}
