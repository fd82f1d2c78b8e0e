// Lets the Copy button copy the address above it. Where the browser refuses, the address is left selected.
document.addEventListener("click", (event) => {
  const button = event.target instanceof Element && event.target.closest("button.copier");
  const address = document.querySelector("pre.copy");
  if (!(button instanceof HTMLElement) || !address) return;
  getSelection()?.selectAllChildren(address);
  void navigator.clipboard.writeText(address.textContent).then(() => (button.textContent = button.dataset.done ?? ""));
});
