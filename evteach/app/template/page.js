document.documentElement.lang = "en";

// Voila ends a page's kernel with a request that needs this cookie, but never issues it.
if (!/\b_xsrf=/.test(document.cookie)) {
  const secret = [...crypto.getRandomValues(new Uint8Array(16))].map((x) => (256 + x).toString(16).slice(1));
  document.cookie = `_xsrf=${secret.join("")}; path={{ resources.base_url }}; SameSite=Lax`;
}

// "Guess first" and "Projector" stay on from lesson to lesson. Other settings are a lesson's own.
for (const event of ["pointerdown", "focusin", "click"])
  addEventListener(event, ({ target }) => {
    const link = target.closest?.("a[href*='.ipynb']");
    if (link?.origin !== location.origin) return;
    link.dataset.plain ??= link.href;
    const there = new URL(link.dataset.plain), here = new URLSearchParams(location.search);
    for (const mode of ["guess", "projector"]) if (here.has(mode)) there.searchParams.set(mode, here.get(mode));
    link.href = there;
  }, true);

// Going back must not show a page whose kernel has ended.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
