// What a section is given: the run's settings, and browsers that are closed when the section ends.

import { World } from "../support/world.js";
import { PAGES } from "./pages.js";
import { AgentBrowser, Playwright, Tabwire } from "./tools.js";
import { startWitness } from "./witness.js";

export class Stage {
  #cleanUps = new AsyncDisposableStack();
  #closed;

  constructor(settings) {
    this.settings = settings;
  }

  rounds(usual) {
    return Math.min(usual, this.settings.rounds);
  }

  /** The chosen pages, as `[name, page]`. */
  get pages() {
    return this.settings.pages.map((name) => [name, PAGES[name]]);
  }

  /** tabwire in a world of its own. */
  async tabwire(route = this.settings.route, env = {}) {
    const world = this.#cleanUps.adopt(await World.create(), (world) => world.close());
    startWitness(world);
    await world.useBrowser(route);
    Object.assign(world.env, { TABWIRE_TIMEOUT: "120000" }, env);
    return new Tabwire(world);
  }

  /** tabwire, then the peers unless they are left out, all in one world. */
  async tools(route) {
    const tabwire = await this.tabwire(route);
    const peers = this.settings.peers ? [new AgentBrowser(tabwire.world), new Playwright(tabwire.world)] : [];
    for (const peer of peers) this.#cleanUps.defer(() => peer.stop());
    return [tabwire, ...peers];
  }

  close() {
    return this.#closed ??= this.#cleanUps.disposeAsync();
  }
}
