// Packs the compiled SDK that the server itself serves, so that `npm pack` needs no compiler.

import { cpSync, rmSync } from "node:fs";

rmSync("dist", { recursive: true, force: true });
cpSync("../../services/t3hex_gateway/page/sdk", "dist", { recursive: true });
cpSync("../../LICENSE", "dist/LICENSE");
