// Downloading one's data, and deleting one's account.

import { client } from "../../api/client.js";
import { confirmed, save } from "../../ui/dialogs.js";
import { notify } from "../../ui/notifications.js";
import { go } from "../../ui/router.js";
import { PASSWORD, form } from "./form.js";

const PAGE_SIZE = 200;

/** The file is the same as `t3hex export-account` prints. @param {AbortSignal} signal */
export const exportData = (signal) =>
  form(
    "Download my data",
    "One file with your account, your ratings and your games.",
    [],
    async () => {
      const account = await client.call("AccountService/GetAccount", {}, signal);
      const { ratings } = await client.call("RatingService/GetRatings", {}, signal);
      const ratingChanges = [];
      for (const { size } of ratings)
        for await (const page of pages((page) =>
          client.call("RatingService/ListRatingChanges", { size, ...page }, signal),
        ))
          ratingChanges.push(...page.changes);
      const games = [];
      for await (const page of pages((page) => client.call("GameService/ListGames", page, signal)))
        games.push(...page.games);
      const text = JSON.stringify({ account, ratings, ratingChanges, games });
      save({ fileName: "t3hex-account.json", mediaType: "application/json", text });
    },
    "",
  );

/** @param {boolean} hasPassword @param {AbortSignal} signal */
export const deletion = (hasPassword, signal) =>
  form(
    "Delete account",
    "Your name and sign-ins are erased, and you leave the leaderboards. Your games stay on record, with no name.",
    hasPassword ? [PASSWORD] : [],
    async (values) => {
      const words = { title: "Delete your account?", text: "This cannot be undone.", yes: "Delete", no: "Keep it" };
      if (!(await confirmed(words, signal))) return;
      await client.call("AccountService/DeleteAccount", values, signal);
      await client.signOut();
      notify("Your account is deleted.");
      go("/account");
    },
    "danger",
  );

/** @template {{nextPageToken: string}} P @param {(page: {pageSize: number, pageToken: string}) => Promise<P>} load */
async function* pages(load) {
  let pageToken = "";
  do {
    const page = await load({ pageSize: PAGE_SIZE, pageToken });
    yield page;
    pageToken = page.nextPageToken;
  } while (pageToken);
}
