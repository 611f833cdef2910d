/** A heavy dependency. The compiler loads it only for a script whose functions list it under `needs`. */
export class Library<T = unknown> {
  #loading: Promise<void> | undefined;
  #loaded: T | undefined;
  private readonly open: () => Promise<T>;

  constructor(open: () => Promise<T>) {
    this.open = open;
  }

  load(): Promise<void> {
    this.#loading ??= this.open().then((loaded) => {
      this.#loaded = loaded;
    });
    return this.#loading;
  }

  get(): T {
    if (this.#loaded === undefined)
      throw new Error('A library was used by a function that does not list it under `needs`.');
    return this.#loaded;
  }
}
