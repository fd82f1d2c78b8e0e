// Usage: node read-and-pay.mjs URL BEARER
// A process of its own, because Node reads NODE_EXTRA_CA_CERTS only at its start.
import { open, overHttp, readAndPay } from "./sdk.mjs";

const [url = "", bearer = ""] = process.argv.slice(2);
const client = await open(overHttp(url, bearer));
await readAndPay(client);
await client.close();
