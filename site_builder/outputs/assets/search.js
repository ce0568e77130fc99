// Joins the site's search to the dialog. The engine is loaded only when the dialog opens.
import { searchBox } from "./search-box.js";

// The first results are few, so that a first search loads little.
const [FIRST, FURTHER] = [6, 20];
const words = /** @type {HTMLElement} */ (document.querySelector("dialog.search")).dataset;
const engine = () => import("./search-engine.js");

searchBox({
  prepare: () => engine().catch(() => {}),

  async search(query) {
    // A browser remembers that a module failed to load, so only a reload mends that.
    const { search, Outdated } = await engine().catch((cause) => Promise.reject(new Error(words.reload, { cause })));
    /** @type {(cause: unknown) => never} */
    const fail = (cause) => {
      throw new Error(cause instanceof Outdated ? words.reload : words.failed, { cause });
    };
    const { count, results } = await search(query).catch(fail);
    const status = count > 1 ? words.count?.replace("#", String(count)) : count ? words.one : words.none;
    /** @type {(start: number, stop: number) => Promise<import("./search-box.js").Answer>} */
    const from = async (start, stop) => ({
      status,
      results: await results(start, stop).catch(fail),
      hasMore: stop < count,
      more: () => from(stop, stop + FURTHER),
    });
    return from(0, FIRST);
  },
});
