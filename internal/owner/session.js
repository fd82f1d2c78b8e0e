// Proves with each visit that this is the browser that signed in. session.go has the rules.

{
  const { pass } = document.currentScript?.dataset ?? {};
  // Unlike a cookie, the browser's key is kept from other ports of the host.
  const key = localStorage.getItem("hibiscus-mcp-key") ?? crypto.randomUUID();
  localStorage.setItem("hibiscus-mcp-key", key);
  const opener = document.getElementById("open-page");
  const page = location.href.replace(/[?&]pass=[\w-]*(?=#|$)/, "");
  history.replaceState(history.state, "", page);

  for (const field of document.querySelectorAll("input[name=browser_key]")) field.setAttribute("value", key);

  // The way through the opener makes the browser forget how far a page was scrolled.
  if (opener instanceof HTMLFormElement) {
    if (typeof history.state === "number") sessionStorage.setItem(page, String(history.state));
    opener.action = page;
    opener.submit();
  } else if (sessionStorage.getItem(page)) {
    scrollTo(0, Number(sessionStorage.getItem(page)));
    sessionStorage.removeItem(page);
  }
  let scrolling = 0;
  addEventListener("scroll", () => {
    clearTimeout(scrolling);
    scrolling = window.setTimeout(() => history.replaceState(scrollY, ""), 100);
  });

  // The pass spares a link the way through the opener. It is not in the link, which may get copied.
  addEventListener("click", (event) => {
    const link = event.target instanceof Element && event.target.closest("a");
    if (!pass || !link || link.origin !== location.origin || link.hash || link.target) return;
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    location.assign(`${link.href}${link.search ? "&" : "?"}pass=${pass}`);
  });
}
