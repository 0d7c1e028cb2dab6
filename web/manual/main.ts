import { applyTheme } from "../ui/theme.ts";
import { setUpSearch } from "./search.ts";

applyTheme();
setUpSearch(document.querySelector("form.search") as HTMLFormElement);

// The list of pages scrolls by itself, and starts with this one in its middle.
const contents = document.querySelector("nav") as HTMLElement;
const current = contents.querySelector("[aria-current]") as HTMLElement;
contents.scrollTop = current.offsetTop - contents.clientHeight / 2;
