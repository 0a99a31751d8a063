// Where this run's pages reach the server. `server/app.py` answers.
import { boot } from "./boot.js";

/** @param {string} path */
export const endpoint = (path) => `${location.origin}/__ghostplay/${boot.token}/${boot.id}/${path}`;

/** A packed copy may lie in any folder of its host, and the trace has the game at the root. @param {string} path */
export const fromHome = (path) => (boot.home && path.startsWith(boot.home) ? path.slice(boot.home.length - 1) : path);
