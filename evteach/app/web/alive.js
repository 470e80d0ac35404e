// Brings the page to life in place, and tells the student how its kernel is. It follows line.js.
const NEWS = {
  cut: "The connection is cut. Trying again, so there is no need to reload.",
  slow: "The lesson has not answered for a while. Wait, or reload the page.",
  lost: "The connection to the lesson is lost. Reload the page: your settings will come back.",
};
const root = document.documentElement;
let alive = false, failed = false, interrupted = false, leaving = false, cutAt = 0;

function report() {
  if (leaving) return;
  const open = line.state === "open" || line.state === "opening";
  cutAt = open ? 0 : cutAt || Date.now();
  const lost = line.state === "ended" || failed || (cutAt && Date.now() - cutAt > 90_000);
  const state = lost ? "lost" : !open ? "cut" : line.owed > 7 ? "slow" : alive ? "live" : "starting";
  if (root.dataset.kernel === state) return;
  root.dataset.kernel = state;
  const button = state === "cut" ? "" : ` <button onclick="location.reload()">Reload</button>`;
  const news = NEWS[state] ? `<p class="evteach-problem">${NEWS[state]}${button}</p>` : "";
  document.getElementById("evteach-news").innerHTML = news;
  dispatchEvent(new CustomEvent("evteach:kernel", { detail: state }));
}

// A cut while the page loads takes scripts with it. There is no work to lose yet, so load it again.
let broke = false;
line.addEventListener("change", () => {
  broke ||= line.state === "broken";
  const back = line.state === "open" || line.state === "ended";
  if (broke && back && !alive && !interrupted && (interrupted = true)) location.reload();
  report();
});
addEventListener("error", ({ target }) => {
  if (target.localName === "script" && !alive) report((failed = true));
}, true);
addEventListener("online", () => line.state === "open" || line.connect());

async function until(condition) {
  while (!condition()) await new Promise((resolve) => setTimeout(resolve, 20));
}

// A widget is built unseen, and takes the place of its still when it looks the same. Voila would
// build it too, but gives up for good if the widgets' state takes just about two seconds to come.
async function enliven(place, model) {
  await until(() => window.jupyterapp?.widgetManager?.restoredStatus);
  line.release();
  const manager = jupyterapp.widgetManager, [still, host] = place.children;
  const { luminoWidget: widget, el } = await manager.create_view(await manager.get_model(model));
  // The still keeps its look, but from here on only the widget answers to their classes.
  still.attachShadow({ mode: "closed" }).append(...still.childNodes);
  widget.constructor.attach(widget, host);
  const deadline = Date.now() + 3000; // our glue may fail, and most of a panel works without it
  const unbuilt = ".evteach-panel:not([data-settled]), div.lm-Widget:not(.jupyter-widgets, .evteach-glue):empty";
  const built = () => !host.querySelector(unbuilt) && [...el.querySelectorAll("img")].every((x) => x.complete);
  await until(() => built() || Date.now() > deadline);
  still.remove();
}

addEventListener("DOMContentLoaded", async () => {
  const widgets = [];
  for (const output of document.querySelectorAll("[data-for]")) {
    const place = document.getElementById(output.dataset.for), { model } = output.dataset;
    if (model) widgets.push(enliven(place, model));
    else place?.append(output);
  }
  await Promise.all(widgets).catch(() => (failed = true));
  line.release();
  report((alive = Boolean(document.getElementById("evteach-end")))); // or the page came in part
});

// Reading the chapter is use of the lesson, though it asks nothing of the kernel.
let said = 0;
for (const event of ["scroll", "pointerdown", "pointermove", "keydown"])
  addEventListener(event, () => {
    if (Date.now() - said > 30_000) (said = Date.now()), line.say("reading");
  }, { passive: true, capture: true });

// The seat is freed before the next page asks for one.
for (const event of ["beforeunload", "pagehide"])
  addEventListener(event, () => {
    if (leaving) return;
    leaving = true;
    setTimeout(() => report((leaving = false)), 10_000); // if the page stays after all
    const form = new URLSearchParams({ _xsrf: document.cookie.match(/\b_xsrf=([^;]*)/)?.[1] });
    navigator.sendBeacon(`${baseUrl}voila/api/shutdown/${kernelId}`, form);
  });

// Going back must not show a page whose kernel has ended.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

// An anywidget whose script takes over two seconds to start, as on a slow phone, goes deaf for good.
const timeout = AbortSignal.timeout.bind(AbortSignal);
AbortSignal.timeout = (ms) => timeout(ms === 2000 && !alive ? 600_000 : ms);

// anywidget needs this, and Safari has it only from 17.4.
AbortSignal.any ??= (signals) => {
  const any = new AbortController();
  for (const signal of signals)
    signal.aborted ? any.abort(signal.reason) : signal.addEventListener("abort", () => any.abort(signal.reason));
  return any.signal;
};
