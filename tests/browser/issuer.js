// A certified OpenID Connect issuer, whose own pages sign in any name: node issuer.js PORT REDIRECT_URI

import Provider from "oidc-provider";

const [port, redirectUri] = process.argv.slice(2);
const provider = new Provider(`http://127.0.0.1:${port}`, {
  clients: [{ client_id: "hex", client_secret: "a secret/of+the site", redirect_uris: [redirectUri] }],
  claims: { profile: ["nickname"] },
  pkce: { required: () => true },
  findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, nickname: sub }) }),
});
provider.use(async (context, next) => {
  await next();
  // Its pages would load a font from the internet.
  if (typeof context.body === "string") context.body = context.body.replace(/@import url\(.*?\);/, "");
});
provider.listen(port, "127.0.0.1", () => console.log("ready"));
