#!/usr/bin/env node
// The package's command.

import { launch } from "./launch.js";

await launch("npx reflexion-playground");
