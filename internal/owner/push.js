// Turns this device's notifications on and off. The state stands on the body, where live.js leaves it alone.

{
  /** The form moves on the page when the first steps are done. */
  const form = () => /** @type {HTMLFormElement} */ (document.getElementById("push"));
  const { key = "", worker = "" } = form().dataset;
  /** The server's name for this browser's subscription. */
  let id = "";

  /** @type {(state: "off" | "on" | "insecure" | "unsupported" | "blocked" | "failed") => void} */
  const show = (state) => void (document.body.dataset.notifications = state);

  const subscribed = async () => (await navigator.serviceWorker.getRegistration(worker))?.pushManager.getSubscription();

  /** @type {(endpoint: string) => Promise<string>} */
  const idFor = async (endpoint) => {
    const hash = new Uint8Array(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(endpoint)));
    return [...hash.slice(0, 16)].map((byte) => byte.toString(16).padStart(2, "0")).join("");
  };

  /** It is on only if both the browser and the server know the subscription. */
  const look = async () => {
    if (!isSecureContext) return show("insecure");
    if (!("PushManager" in window && "Notification" in window && "serviceWorker" in navigator)) return show("unsupported");
    if (Notification.permission === "denied") return show("blocked");
    const subscription = await subscribed();
    id = subscription ? await idFor(subscription.endpoint) : "";
    show(id && form().dataset.ids?.includes(id) ? "on" : "off");
  };

  /** @type {(fields: Record<string, string>) => void} */
  const send = (fields) => {
    for (const [name, value] of Object.entries(fields)) {
      form().append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
    }
    form().submit();
  };

  /** Not serviceWorker.ready, which never comes at the start page's address without its final slash. */
  const startWorker = async () => {
    const registration = await navigator.serviceWorker.register(worker);
    while (!registration.active) {
      const starting = registration.installing ?? registration.waiting;
      if (!starting) throw new Error("The service worker did not start.");
      await new Promise((resolve) => starting.addEventListener("statechange", resolve, { once: true }));
    }
    return registration;
  };

  const turnOn = async () => {
    // Safari asks only within the tap itself.
    if ((await Notification.requestPermission()) !== "granted") return look();
    document.body.ariaBusy = "true";
    const { pushManager } = await startWorker();
    await (await subscribed())?.unsubscribe(); // it may be bound to another key
    const subscription = await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: key });
    send({ endpoint: subscription.endpoint, ...subscription.toJSON().keys });
  };

  const turnOff = async () => {
    document.body.ariaBusy = "true";
    await subscribed().then((subscription) => subscription?.unsubscribe()).catch(() => {}); // the server stops in any case
    send({ off: id });
  };

  const fail = () => {
    document.body.ariaBusy = null;
    show("failed");
  };

  document.addEventListener("click", ({ target }) => {
    if (target === document.getElementById("push-on")) turnOn().catch(fail);
    if (target === document.getElementById("push-off")) void turnOff();
  });
  let { ids } = form().dataset;
  new MutationObserver(() => {
    if (ids === form().dataset.ids) return;
    ({ ids } = form().dataset);
    look().catch(fail);
  }).observe(document.body, { subtree: true, childList: true, attributeFilter: ["data-ids"] });
  look().catch(fail);
}
