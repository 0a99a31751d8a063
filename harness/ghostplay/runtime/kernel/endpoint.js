// Where this run's pages reach the server. `server/app.py` answers.
import { boot } from "./boot.js";

/** @param {string} path */
export const endpoint = (path) => `${location.origin}/__ghostplay/${boot.token}/${boot.id}/${path}`;
