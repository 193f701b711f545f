// Checks a kept game against the site, drops what has been withdrawn, and starts an update.

import { describeFailure, fetchIndex, keep, remove, tidyUp } from "./downloading.js";
import { changing, deleteFile, digestOf, keptGames, readRecords, writeRecords } from "./store.js";

const UP_TO_DATE = { hasUpdate: false, isBehind: false, failure: "" };

// If the update fails, the kept game says why.
export async function bringUpToDate(game) {
  const { slug } = game;
  if (!await check(game)) return;
  try {
    await navigator.locks.request(`updating ${slug}`, { ifAvailable: true }, (lock) => (
      lock && keep(slug, { isAnUpdate: true })
    ));
  } catch (error) {
    await changing(async () => {
      const kept = await keptGames.get(slug);
      if (kept) await keptGames.put(slug, { ...kept, failure: describeFailure(error) });
    });
  }
}

// Asks the site whether a kept game has changed, and at once drops whatever has been withdrawn.
// It says whether there is a newer version to download.
async function check({ slug, version }) {
  const index = await fetchIndex(slug, { have: version, brief: "" });
  if (index.isGone) {
    await remove(slug);
    return false;
  }
  const isCurrent = index.version === version;
  await changing(async () => {
    const kept = await keptGames.get(slug);
    if (kept?.version !== version) return;
    if (isCurrent) await keptGames.put(slug, { ...kept, checkedAt: Date.now(), ...UP_TO_DATE });
    else await takeNews(kept, index);
  });
  return !isCurrent;
}

async function takeNews(kept, index) {
  const isNew = (source) => index.withdrawals[source]?.some((each) => !kept.withdrawals[source]?.includes(each));
  const withdrawn = new Set(Object.keys(index.withdrawals).filter(isNew));
  const isBehind = index.verdicts !== kept.verdicts;
  const game = { ...kept, hasUpdate: true, sitesRulebook: index.rulebook, isBehind };
  if (withdrawn.size) {
    const files = await Promise.all(kept.files.map((file) => without(withdrawn, file)));
    // With no version, it is brought up to date even if all this is put back.
    Object.assign(game, { files: files.filter(Boolean), withdrawals: index.withdrawals, version: "" });
  }
  if (withdrawn.size || isBehind) Object.assign(game, { newsAt: Date.now(), newsVersion: index.version });
  await keptGames.put(kept.slug, game);
  if (withdrawn.size) await tidyUp();
}

// The file without what comes from the withdrawn sources, or null if that is all of it.
async function without(withdrawn, file) {
  const isWithdrawn = ({ sources = [] }) => sources.some((source) => withdrawn.has(source));
  if (!file.hasRecords) {
    if (isWithdrawn(file)) await deleteFile(file.digest);
    return isWithdrawn(file) ? null : file;
  }
  const records = await readRecords(file);
  if (!records.some(isWithdrawn)) return file;
  const left = records.filter((record) => !isWithdrawn(record));
  await deleteFile(file.digest);
  // Profiles are of no use without the rulebook that they are kept with.
  if (file.name === "rules" && left[0]?.kind !== "rulebook") return null;
  const blob = new Blob([JSON.stringify(left)]);
  const digest = await digestOf(await blob.arrayBuffer());
  await writeRecords(digest, blob);
  return { ...file, digest };
}
