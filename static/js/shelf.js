// Things kept in the browser's storage, each under a key of its own so that two tabs never overwrite each other's.

export function shelf(prefix) {
  const overflow = new Map(); // What storage would not take, because it is full or turned off.

  function attempt(work) {
    try {
      return work();
    } catch {
      return null;
    }
  }

  function stored() {
    const keys = attempt(() => Object.keys(localStorage).filter((key) => key.startsWith(prefix))) ?? [];
    return keys.map((key) => attempt(() => JSON.parse(localStorage.getItem(key)))).filter((thing) => thing?.id);
  }

  return {
    all: () => [...stored().filter(({ id }) => !overflow.has(id)), ...overflow.values()].sort((a, b) => a.order - b.order),
    isLasting: () => !overflow.size,
    put(thing) {
      overflow.set(thing.id, thing);
      attempt(() => {
        localStorage.setItem(prefix + thing.id, JSON.stringify(thing));
        overflow.delete(thing.id);
      });
    },
    remove(id) {
      overflow.delete(id);
      attempt(() => localStorage.removeItem(prefix + id));
    },
  };
}

// What someone has tapped in a campaign and the server has not yet answered. outbox.js sends it, whichever page put it there.
export const unsentOf = ({ campaign, author }) => shelf(`outbox:${campaign}:${author}:`);

export const orderAfter = (things) => Math.max(Date.now(), ...things.map(({ order }) => order + 1));
