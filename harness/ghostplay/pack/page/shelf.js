// A worker that keeps plays in the player's browser. In the page, IndexedDB is the game's and follows its clock.

const KEPT_PLAYS = 5;

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
const result = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

// Several games may share a host.
const opening = indexedDB.open(`Ghostplay plays ${location.pathname}`);
opening.onupgradeneeded = () => {
  opening.result.createObjectStore("plays", { keyPath: "id" });
  opening.result.createObjectStore("parts");
};
const database = result(opening);

/** @param {string} id */
const partsOf = (id) => IDBKeyRange.bound([id, 0], [id, Infinity]);

/** Each is one transaction. @type {Record<string, (plays: IDBObjectStore, parts: IDBObjectStore, given: any) => Promise<unknown>>} */
const JOBS = {
  async begin(plays, parts, play) {
    const earlier = (await result(plays.getAll())).filter(({ id }) => id !== play.id);
    // The ids count up with the time. Plays that have had input are kept apart, so that idle ones do not push them out.
    const [played, idle] = [true, false].map((value) => earlier.filter(({ isPlayed }) => isPlayed === value));
    const kept = played.slice(-KEPT_PLAYS);
    for (const { id } of [played, idle].flatMap((list) => list.slice(0, -KEPT_PLAYS))) {
      plays.delete(id);
      parts.delete(partsOf(id));
    }
    if (!(await result(plays.get(play.id)))) plays.put(play);
    return kept.some(({ isSent }) => !isSent);
  },
  async add(plays, parts, { id, added, changes }) {
    for (const part of added) parts.put(part, [id, part.number]);
    const play = await result(plays.get(id));
    if (play) plays.put({ ...play, ...changes });
  },
  list: (plays) => result(plays.getAll()),
  read: (_, parts, id) => result(parts.getAll(partsOf(id))),
};

self.onmessage = async ({ data: [number, job, given] }) => {
  try {
    const transaction = (await database).transaction(["plays", "parts"], "readwrite");
    const stored = new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
    const work = JOBS[job](transaction.objectStore("plays"), transaction.objectStore("parts"), given);
    const [answer] = await Promise.all([work, stored]);
    self.postMessage([number, true, answer]);
  } catch (error) {
    self.postMessage([number, false, String(error)]);
  }
};
