// While something on the page is busy, its live parts are fetched again. A new file downloads once.
const words = JSON.parse(document.getElementById("words").textContent);
const away = Object.assign(document.createElement("p"), {
  className: "callout wrong away",
  textContent: words.away,
  role: "alert",
});

async function refresh() {
  const reply = await fetch(location.href);
  if (!reply.ok) throw new Error(reply.statusText);
  const page = new DOMParser().parseFromString(await reply.text(), "text/html");
  // A page that only waits is loaded anew, since the one that follows it has forms.
  if (document.querySelector("[data-waits]") && !page.querySelector("[data-waits]")) location.reload();
  localise(page);
  for (const part of document.querySelectorAll("[data-live]")) {
    const fresh = page.getElementById(part.id);
    if (fresh && fresh.innerHTML !== part.innerHTML) part.replaceChildren(...fresh.childNodes);
  }
}

// The server writes times on the course's clock.
function localise(root) {
  const style = { year: "numeric", month: "long", day: "numeric", timeZoneName: "short" };
  for (const time of root.querySelectorAll("time")) {
    const clock = { hour: "2-digit", minute: "2-digit", second: time.dataset.seconds };
    time.textContent = new Date(time.dateTime).toLocaleString(document.documentElement.lang, { ...style, ...clock });
  }
}

localise(document);
for (let pause = 100; ; pause = Math.min(pause * 1.3, 2000)) {
  for (const link of document.querySelectorAll("a[data-once]")) {
    if (!sessionStorage.getItem(link.href)) link.click();
    sessionStorage.setItem(link.href, "done");
  }
  if (!document.querySelector("[data-busy]")) break;
  await new Promise((resume) => setTimeout(resume, pause));
  await refresh().then(
    () => away.remove(),
    () => document.body.append(away),
  );
}
