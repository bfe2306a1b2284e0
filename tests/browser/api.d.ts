// Lets the page name the API's types without importing them.
export type * from "../../services/t3hex_gateway/page/sdk/api.js";
export as namespace Api;
