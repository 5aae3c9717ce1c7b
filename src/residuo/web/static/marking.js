// The keys of the marking screen, its running total, and the comment as the student will see it.
const form = document.getElementById("mark");
const { score, comment } = form.elements;
const ticks = [...form.querySelectorAll("[name=item]")];
const similar = [...document.querySelectorAll("[name=similar]")];
const [most, start] = [form.dataset.most, form.dataset.start].map(Number);
const preview = document.getElementById("preview");
const changed = (field) => field.dispatchEvent(new Event("input", { bubbles: true }));

const post = (address, fields = {}) =>
  fetch(address, {
    method: "POST",
    keepalive: "closing" in fields,
    body: new URLSearchParams({ csrf_token: form.elements.csrf_token.value, ...fields }),
  });

function worth() {
  const chosen = ticks.filter((tick) => tick.checked);
  const sum = chosen.reduce((total, tick) => total + Number(tick.dataset.points), start);
  return chosen.length ? Math.round(100 * Math.min(Math.max(sum, 0), most)) / 100 : NaN;
}

const total = () => (score.value.trim() ? Number(score.value.replace(",", ".")) : worth());

function showTotal() {
  const fits = total() >= 0 && total() <= most;
  form.querySelector("output").value = fits ? String(Math.round(100 * total()) / 100) : "–";
}

// Answers that were ticked for the suggested score do not take another, unless the grader ticks them.
function followSuggestion() {
  const applies = Number.isNaN(total()) || total() === Number(form.elements.suggested.value);
  for (const tick of similar) if ("predicted" in tick.dataset) tick.checked = applies;
}
for (const tick of similar) tick.addEventListener("input", () => delete tick.dataset.predicted);

// With no items, so that no later change to the rubric moves full marks or a zero.
function give(points) {
  for (const tick of ticks) tick.checked = false;
  score.value = points;
  changed(score);
}

function accept(keys) {
  for (const tick of ticks) tick.checked = keys.includes(tick.value);
  score.value = ticks.some((tick) => tick.checked) ? "" : form.elements.suggested.value;
  changed(score);
  form.requestSubmit();
}

function tickAll() {
  const checked = !similar.every((tick) => tick.checked);
  for (const tick of similar) {
    tick.checked = checked;
    changed(tick);
  }
}

// How many answers a save would score.
const reach = document.getElementById("reach");
function showReach() {
  if (!reach) return;
  const versions = similar.filter((tick) => tick.checked).flatMap((tick) => tick.value.split(" "));
  const count = Number(reach.dataset.identical) + versions.length;
  reach.textContent = versions.length ? reach.dataset.text.replace("#", count) : "";
}
document.addEventListener("input", showReach);

// No answer is scored unseen: saving first brings up any ticked one whose end was never on the screen.
const seen = new Set();
const watcher = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) if (isIntersecting) seen.add(target);
});
const endOf = (tick) => tick.closest(".similar").lastElementChild;
for (const tick of similar) watcher.observe(endOf(tick));
function isRead(tick) {
  const { top } = endOf(tick).getBoundingClientRect();
  return seen.has(endOf(tick)) || (top > 0 && top < innerHeight);
}
form.addEventListener("submit", (event) => {
  const unread = similar.find((tick) => tick.checked && !isRead(tick));
  if (!unread) return;
  event.preventDefault();
  event.stopPropagation();
  unread.closest(".similar").scrollIntoView();
  reach.textContent = reach.dataset.unread;
});

async function showPreview() {
  const text = comment.value;
  const formatted = /[$*_`]|^\s*(-|\d+\.) /m.test(text);
  const reply = formatted && (await post(form.dataset.preview, { comment: text }).catch(() => null));
  const html = reply?.ok ? (await reply.json()).html : "";
  if (text !== comment.value) return;
  preview.innerHTML = html; // the server has made it safe
  preview.hidden = !html;
}

let typing;
form.addEventListener("input", ({ target }) => {
  if (target.name === "item") score.value = "";
  if (target === comment) {
    clearTimeout(typing);
    typing = setTimeout(showPreview, 300);
  }
  showTotal();
  followSuggestion();
});

// A comment is added when the list is left or chosen from, not as the arrows pass over it.
const reuse = document.getElementById("reuse");
function addReused() {
  if (!reuse.value) return;
  comment.value = [comment.value.trim(), reuse.value].filter(Boolean).join("\n\n");
  reuse.value = "";
  changed(comment);
  reuse.blur();
}
if (reuse) {
  let browsing = false;
  reuse.onkeydown = (event) => (browsing = event.key !== "Enter");
  reuse.onkeyup = () => (browsing = false);
  reuse.onchange = () => browsing || addReused();
  reuse.onblur = addReused;
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  const { gives, opens, zoom, accepts, ticks: ticksAll } = button?.dataset ?? {};
  if (gives) give(gives === "full" ? most : 0);
  if (accepts !== undefined) accept(accepts.split(" "));
  if (ticksAll !== undefined) tickAll();
  if (opens) {
    document.getElementById(opens).showModal();
    document.querySelector(`#${opens} [data-first]`).focus();
  }
  if (zoom !== undefined) {
    document.querySelector("#zoom img").src = button.querySelector("img").src;
    document.getElementById("zoom").showModal();
  }
  if (button?.type === "button") button.blur(); // so that Enter then saves
});

// A dialog hands the focus back to what opened it, where Enter would open it again.
for (const dialog of document.querySelectorAll("dialog")) {
  dialog.addEventListener("close", () => document.activeElement.blur());
}

const isField = (element) => element.matches("textarea, select, input:not([type=checkbox])");

function keyName({ key, code, shiftKey }) {
  const digit = /^Digit(\d)$/.exec(code)?.[1];
  if (digit) return shiftKey ? `Shift+${digit}` : digit;
  return key.length === 1 ? key.toLowerCase() : key;
}

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (document.querySelector("dialog[open]") || event.altKey || event.isComposing) return;
  const modified = event.ctrlKey || event.metaKey;
  if (key === "Escape") return target.blur();
  if (key === "Enter" && target.matches(modified ? "textarea" : "a, button, summary, textarea")) return;
  if (key === "Enter" && target === reuse) {
    event.preventDefault();
    return reuse.blur();
  }
  if (key !== "Enter" && (isField(target) || modified)) return;
  const control = document.querySelector(`[data-key="${CSS.escape(keyName(event))}"]`);
  if (!control) return;
  event.preventDefault();
  if (event.repeat || form.ariaBusy) return;
  isField(control) ? control.focus() : control.click();
  if (control === score) score.select();
  if (similar.includes(control)) control.scrollIntoView({ block: "nearest" });
});

// The page keeps its answers from colleagues until it closes, or has been out of sight for long.
const FORGOTTEN = 15 * 60 * 1000;
const tellTurn = (fields) => post(form.dataset.turn, { turn: form.elements.turn.value, ...fields }).catch(() => {});
let lastSeen = Date.now();
setInterval(() => {
  if (!document.hidden) lastSeen = Date.now();
  if (Date.now() - lastSeen < FORGOTTEN) tellTurn({});
}, 40000);
addEventListener("pagehide", () => tellTurn({ closing: "yes" }));

// By then a draft has been restored.
addEventListener("DOMContentLoaded", () => {
  showTotal();
  if (form.querySelector(".notice")) for (const tick of similar) delete tick.dataset.predicted;
  showReach();
  showPreview();
});
