declare module "virtual:search-index" {
  const entries: import("./entries.ts").Entry[];
  export default entries;
}
