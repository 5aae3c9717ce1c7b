// The keys of the marking screen, its running total, and the comment as the student will see it.
const form = document.getElementById("mark");
const { score, comment } = form.elements;
const ticks = [...form.querySelectorAll("[name=item]")];
const [most, start] = [form.dataset.most, form.dataset.start].map(Number);
const preview = document.getElementById("preview");
const changed = (field) => field.dispatchEvent(new Event("input", { bubbles: true }));

const post = (address, fields = {}) =>
  fetch(address, {
    method: "POST",
    body: new URLSearchParams({ csrf_token: form.elements.csrf_token.value, ...fields }),
  });

function worth() {
  const chosen = ticks.filter((tick) => tick.checked);
  const sum = chosen.reduce((total, tick) => total + Number(tick.dataset.points), start);
  return chosen.length ? Math.round(100 * Math.min(Math.max(sum, 0), most)) / 100 : NaN;
}

function showTotal() {
  const total = score.value.trim() ? Number(score.value.replace(",", ".")) : worth();
  const fits = total >= 0 && total <= most;
  form.querySelector("output").value = fits ? String(Math.round(100 * total) / 100) : "–";
}

// Full marks tick the items that give points, if those come to just that.
function give(points) {
  for (const tick of ticks) tick.checked = points > 0 && !start && tick.dataset.points > 0;
  const sum = ticks.reduce((total, tick) => total + tick.checked * tick.dataset.points, 0);
  if (Math.abs(sum - points) > 0.001) for (const tick of ticks) tick.checked = false;
  score.value = worth() === points ? "" : points;
  changed(score);
}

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
  const { gives, opens, zoom } = button?.dataset ?? {};
  if (gives) give(gives === "full" ? most : 0);
  if (opens) {
    document.getElementById(opens).showModal();
    document.querySelector(`#${opens} [data-first]`).focus();
  }
  if (zoom !== undefined) {
    document.querySelector("#zoom img").src = button.querySelector("img").src;
    document.getElementById("zoom").showModal();
  }
  if (gives || opens) button.blur(); // so that Enter then saves
});

document.addEventListener("keydown", (event) => {
  const { target, key, code } = event;
  if (document.querySelector("dialog[open]") || event.altKey || event.isComposing) return;
  const writing = target.matches("textarea, select, input:not([type=checkbox])");
  const modified = event.ctrlKey || event.metaKey;
  if (key === "Escape") return target.blur();
  if (key === "Enter" && !modified && target.matches("a, button, summary, textarea")) return;
  if (key === "Enter" && target === reuse) {
    event.preventDefault();
    return reuse.blur();
  }
  if (key !== "Enter" && (writing || modified)) return;
  const name = /^Digit\d$/.test(code) ? code.at(-1) : key.length === 1 ? key.toLowerCase() : key;
  const control = document.querySelector(`[data-key="${CSS.escape(name)}"]`);
  if (!control) return;
  event.preventDefault();
  if (event.repeat || form.ariaBusy) return;
  control.matches("textarea, select, input:not([type=checkbox])") ? control.focus() : control.click();
  if (control === score) score.select();
});

setInterval(() => document.hidden || post(form.dataset.turn).catch(() => {}), 40000);
// By then a draft has been restored.
addEventListener("DOMContentLoaded", () => {
  showTotal();
  showPreview();
});
