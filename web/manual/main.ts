import { applyTheme } from "../ui/theme.ts";

applyTheme();
