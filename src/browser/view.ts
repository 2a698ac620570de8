// One look at a tab: every frame's nodes in one tree.

import { type Line, toLines } from "../snapshot/lines.ts";
import { prune } from "../snapshot/prune.ts";
import {
  type CollectOptions,
  forEachNode,
  type Identity,
  note,
  type SeenDocument,
  type SeenNode,
} from "../snapshot/tree.ts";
import { findListeners } from "./listeners.ts";
import { Denied, Frame, Gone, inTime, isGone, type Place, steadily, Unresponsive } from "./frame.ts";
import type { Sighting } from "./refs.ts";
import type { Work } from "./work.ts";

export interface ViewOptions extends CollectOptions {
  /** Look for click listeners even if no element has been added. */
  thorough?: boolean;
}

export class View {
  title = "";
  url = "";
  nodes: SeenNode[] = [];
  stretch?: string;
  readonly skipped = { above: 0, below: 0 };
  /** The documents that were read, the outermost first. */
  readonly places: Place[] = [];
  #documents = new Map<Identity, { place: Place; identities: Identity[]; counts?: Map<string, number> }>();
  #lines?: Line[];

  private constructor(readonly options: ViewOptions) {}

  static take(work: Work, options: ViewOptions): Promise<View> {
    return steadily(work, async () => View.of(await Frame.top(work), options));
  }

  static async of(frame: Frame, options: ViewOptions): Promise<View> {
    const view = new View(options);
    const { title, url, nodes } = await view.#read(frame, options);
    return Object.assign(view, { title, url, nodes, stretch: frame.stretch });
  }

  get lines(): Line[] {
    return this.#lines ??= toLines(prune(this.nodes));
  }

  get complete(): boolean {
    return this.skipped.above + this.skipped.below === 0;
  }

  placeOf(identity: Identity): Place | undefined {
    return this.#documents.get(identity)?.place;
  }

  sighting(identity: Identity): Sighting {
    const document = this.#documents.get(identity)!;
    const describe = ({ role, name, where }: Identity): string => `${role}\n${name}\n${where}`;
    if (!document.counts) {
      document.counts = new Map();
      for (const key of document.identities.map(describe)) {
        document.counts.set(key, (document.counts.get(key) ?? 0) + 1);
      }
    }
    // Its like may be in a part that was not read, unless a row's text sets it apart.
    const sawAll = (this.complete && this.options.scope === undefined) || identity.where.startsWith("row ");
    return { identity, place: document.place, unique: sawAll && document.counts.get(describe(identity)) === 1 };
  }

  async #read(frame: Frame, options: ViewOptions): Promise<SeenDocument> {
    const seen = await inTime(frame, collect(frame, options));
    this.places.push(frame.place);
    this.skipped.above += seen.skipped.above;
    this.skipped.below += seen.skipped.below;
    const document = { place: frame.place, identities: [] as Identity[] };
    const frames: SeenNode[] = [];
    forEachNode(seen.nodes, (node) => {
      if (node.frame !== undefined) frames.push(node);
      if (!node.identity) return;
      document.identities.push(node.identity);
      this.#documents.set(node.identity, document);
    });
    await Promise.all(frames.map((node) => this.#fill(node, frame, { ...options, scope: undefined })));
    return seen;
  }

  async #fill(node: SeenNode, outer: Frame, options: ViewOptions, retries = 3): Promise<void> {
    const frame = outer.children.get(node.frame!);
    try {
      if (!frame) throw new Gone("it has no document");
      const { nodes, failed } = await this.#read(frame, options);
      const loading = outer.work.tab.log.navigations.get(frame.place.context)?.stage === "started";
      node.children = failed ? [note("this frame failed to load or refuses to be framed")] : nodes;
      if (loading && nodes.length === 0) node.children = [note("this frame is still loading")];
      if (node.far) forEachNode(node.children, (inner) => inner.far = (inner.far ?? 0) + node.far!);
    } catch (error) {
      if (error instanceof Denied) return void (node.children = [note("the person has denied this frame's site")]);
      if (!isGone(error)) throw error;
      node.children = [note(`this frame cannot be read: ${error.message}`)];
      // A frame of another site is attached a moment after its parent, and any frame may be between documents.
      if (!frame || retries === 0 || error instanceof Unresponsive) return;
      frame.place.document = undefined;
      await outer.work.deadline.sleep(60 / retries);
      await this.#fill(node, outer, options, retries - 1);
    }
  }
}

async function collect(frame: Frame, { thorough, ...options }: ViewOptions): Promise<SeenDocument> {
  if (options.prose) return frame.call("collect", options);
  const quick = thorough ? undefined : await frame.call("collectUnlessGrown", options);
  if (quick) return quick;
  await findListeners(frame);
  return frame.call("collect", options);
}
