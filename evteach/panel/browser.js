// Glue for the panel that holds this widget. browser.py describes the traits.
const served = Boolean(document.body.dataset.voila); // in JupyterLab the address is not ours

function setAttributes(model, root) {
  const apply = () => {
    for (const [selector, attributes] of Object.entries(model.get("attributes")))
      for (const node of root.querySelectorAll(selector))
        for (const [name, value] of Object.entries(attributes))
          if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  };
  const changes = { subtree: true, childList: true, attributeFilter: ["class", "aria-valuenow"] };
  new MutationObserver(apply).observe(root, changes);
  model.on("change:attributes", apply);
  apply();
}

// A page on plain HTTP has no navigator.clipboard, but may still copy the old way.
function copyText(text) {
  if (navigator.clipboard) return navigator.clipboard.writeText(text).catch(() => {});
  const fill = (event) => (event.clipboardData.setData("text/plain", text), event.preventDefault());
  addEventListener("copy", fill);
  document.execCommand("copy");
  removeEventListener("copy", fill);
}

function obey(model, root) {
  model.on("msg:custom", ({ save, copy, reveal }, buffers) => {
    if (reveal) setTimeout(() => root.querySelector(reveal)?.scrollIntoView({ block: "nearest" }), 50);
    if (copy) copyText(copy);
    if (save) download(save, buffers);
  });
}

function followAddress(model, root) {
  const settings = Object.fromEntries(new URLSearchParams(served ? location.search : ""));
  delete settings.token;
  model.on("change:query", () => {
    root.dataset.settled = ""; // the kernel has heard from this page, and drawn for its screen
    const query = model.get("query");
    const address = location.pathname + (query && `?${query}`) + location.hash;
    if (served) document.body.dataset.projector = root.matches(".evteach-projector");
    if (served) history.replaceState(null, "", address);
  });
  const path = location.pathname.replace(/\/(lab|doc)\/(workspaces\/[^/]+\/)?tree\//, "/voila/render/");
  model.set("opened", { address: location.origin + path, settings });
  const stage = root.querySelector(".evteach-stage");
  const measure = () => {
    const docked = Boolean(root.closest("[data-docked]"));
    if (stage.clientWidth) model.set("screen", { width: stage.clientWidth, density: devicePixelRatio, docked });
    model.save_changes();
  };
  measure();
  const observer = new ResizeObserver(measure);
  observer.observe(stage);
  if (served) addEventListener("beforeunload", () => observer.disconnect()); // the kernel has gone
}

// A chapter's link to #try?n=5 sets the panel. One that came before the kernel is in the address.
function followSteps(model, root, signal) {
  const isStep = (hash) => /^#try(\?|$)/.test(hash);
  const take = (hash) => model.send({ step: hash.slice("#try?".length) });
  root.closest(".jp-Notebook, main")?.addEventListener("click", (event) => {
    const hash = event.target.closest("a")?.getAttribute("href");
    if (!isStep(hash) || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    take(hash);
    const dock = root.closest("[data-docked] > *");
    dock ? dock.scrollTo(0, 0) : root.querySelector(".evteach-stage").scrollIntoView({ block: "nearest" });
  }, { capture: true, signal });
  if (served && isStep(location.hash)) {
    take(location.hash);
    history.replaceState(null, "", location.pathname + location.search);
  }
}

function start(model, el, signal) {
  const root = el.closest(".evteach-panel");
  if (!root?.isConnected || !root.querySelector(".evteach-stage")) return setTimeout(start, 10, model, el, signal);
  keepOrder(model);
  letSwipesScroll(root);
  setAttributes(model, root);
  obey(model, root);
  followAddress(model, root);
  followSteps(model, root, signal);
}

export default { render: ({ model, el, signal }) => void start(model, el, signal) };
