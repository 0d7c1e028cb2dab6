// npm run build: writes dist/site and dist/package.

import { build } from "./steps.js";

build();
