// The browser's own storage.

/** What `action` returns, or undefined if the browser's storage is switched off or full. */
export function withStorage(action, onFailure) {
  try {
    return action(localStorage);
  } catch {
    return onFailure?.();
  }
}

export const storedUnder = (storage, prefix) =>
  Object.keys(storage).filter((key) => key.startsWith(prefix));
