// What a publish of some of the working copy's files would do, in the shape that the publish dialog shows.
import { API } from "./api.js";
import { ask } from "./publish-sign-in.js";

/** @param {{path: string}[]} files */
export async function planFiles(files) {
  /** @type {{files: any[], crossings: any[], diagnostics: any[], newly_public: string[]}} */
  const listed = await ask(`${API}/working-copy`);
  const chosen = listed.files.filter(({ path }) => files.some((file) => file.path === path));
  // The listing speaks of all changes together. For a part of them, the publish itself says what is in the way.
  const whole = chosen.length === listed.files.length;
  return {
    changes: chosen.map(({ path, hunks }) => ({ path, hunks })),
    conflicts: chosen.map(({ conflict }) => conflict).filter(Boolean),
    files: chosen.map(({ path, action }) => ({ path, change: action })),
    pages: [],
    also_changes: [],
    becomes_public: whole ? listed.newly_public : [],
    crossings: listed.crossings.filter(
      ({ path }) => whole || chosen.some((file) => `/${file.path}`.endsWith(`/${path}`)),
    ),
    diagnostics: listed.diagnostics.filter(({ severity }) => whole || severity !== "error"),
  };
}
