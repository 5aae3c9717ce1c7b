// Forms are sent without leaving the page, and what is typed stays in the browser until it is saved.
const words = JSON.parse(document.getElementById("words").textContent);

const draftKey = (form) => `${words.owner} ${new URL(form.action).pathname} ${form.dataset.keep}`;
const isTick = (field) => field.type === "checkbox";
const fieldKey = (field) => (isTick(field) ? `${field.name} ${field.value}` : field.name);
const valueOf = (field) => (isTick(field) ? field.checked : field.value);
// A field marked `data-fresh` says what this page shows, so no draft may replace it.
const fieldsOf = (form) =>
  [...form.elements].filter((field) =>
    field.matches("[name]:is(input, textarea, select):not([name=csrf_token], [type=file], [data-fresh])"),
  );
const loaded = new WeakMap();

// With the version on which it was typed, so that a later save still meets any conflict.
function keep(form) {
  const isEdited = (field) => field.name !== "version" && valueOf(field) !== loaded.get(field);
  const whole = "whole" in form.dataset; // a mark must not mix with the one that it conflicts with
  const kept = fieldsOf(form).filter((field) => whole || field.name === "version" || isEdited(field));
  const draft = Object.fromEntries(kept.map((field) => [fieldKey(field), valueOf(field)]));
  if (kept.some(isEdited)) {
    localStorage.setItem(draftKey(form), JSON.stringify(draft));
  } else {
    localStorage.removeItem(draftKey(form));
  }
}

function restore(form) {
  const draft = JSON.parse(localStorage.getItem(draftKey(form)) ?? "{}");
  let differs = false;
  for (const field of fieldsOf(form)) {
    loaded.set(field, valueOf(field));
    differs ||= field.name !== "version" && (draft[fieldKey(field)] ?? valueOf(field)) !== valueOf(field);
  }
  if (!differs) return localStorage.removeItem(draftKey(form));
  for (const field of fieldsOf(form)) {
    // An empty version says that the answer changed: it is on this page that it is seen anew.
    if (isTick(field) && "whole" in form.dataset) field.checked = false;
    if (fieldKey(field) in draft && (field.name !== "version" || draft.version)) {
      field[isTick(field) ? "checked" : "value"] = draft[fieldKey(field)];
    }
  }
  form.closest("details")?.setAttribute("open", "");
  notify(form, "manual", words.restored, [[words.discard, () => discard(form)]]);
}

function discard(form) {
  localStorage.removeItem(draftKey(form));
  location.reload();
}

function notify(form, tone, text, actions = []) {
  form.querySelector(".notice")?.remove();
  const notice = Object.assign(document.createElement("div"), { className: `notice callout ${tone}` });
  notice.setAttribute("role", tone === "wrong" ? "alert" : "status");
  notice.append(Object.assign(document.createElement("p"), { className: "lines", textContent: text }));
  for (const [textContent, onclick] of actions) {
    notice.append(Object.assign(document.createElement("button"), { type: "button", textContent, onclick }));
  }
  (form.querySelector("[data-notices]") ?? form).append(notice);
  if (tone === "wrong") notice.scrollIntoView({ block: "nearest" });
}

function refuse(form, submitter, { error, version, next }) {
  const rebase = (then) => () => {
    if (form.elements.version) form.elements.version.value = version;
    if (form.dataset.keep) keep(form);
    then();
  };
  const actions = {
    replace: [
      [words.replace, rebase(() => form.requestSubmit(submitter))],
      [words.theirs, () => discard(form)],
    ],
    late: [[words.late, () => {
      form.elements.late.value = "yes";
      form.requestSubmit(submitter);
    }]],
    reload: [[words.reload, rebase(() => location.reload())]],
  };
  notify(form, "wrong", `${form.dataset.refused ?? words.refused} ${error}`, actions[next]);
}

async function send(form, submitter) {
  const data = new FormData(form, submitter);
  const chooser = form.querySelector("input[type=file]");
  const files = [...data.values()].filter((value) => value instanceof File);
  const size = files.reduce((sum, file) => sum + file.size, 0);
  const isTooMuch = size > chooser?.dataset.largest || files.length > form.dataset.mostFiles;
  if (isTooMuch) return { error: form.dataset.large ?? words.large };
  if (size) notify(form, "manual busy", words.sending);
  try {
    const reply = await fetch(form.action, {
      method: "POST",
      body: chooser ? data : new URLSearchParams(data),
      headers: { "X-Requested-With": "fetch" },
      signal: chooser ? null : AbortSignal.timeout(20000),
    });
    return await reply.json();
  } catch {
    return { error: form.dataset.offline ?? words.offline };
  }
}

document.addEventListener("submit", async (event) => {
  const { target: form, submitter } = event;
  if ((submitter?.formMethod || form.method) !== "post" || "plain" in form.dataset) return;
  event.preventDefault();
  const question = submitter?.dataset.confirm ?? form.dataset.confirm;
  if (form.ariaBusy || (question && !confirm(question))) return;
  form.ariaBusy = "true";
  const reply = await send(form, submitter);
  if (reply.location) {
    if (form.dataset.keep) localStorage.removeItem(draftKey(form));
    if (form.matches(".leave")) {
      const own = Object.keys(localStorage).filter((key) => key.startsWith(`${words.owner} /`));
      for (const key of own) localStorage.removeItem(key);
    }
    location.assign(reply.location);
  } else {
    form.ariaBusy = null;
    refuse(form, submitter, reply);
  }
});

document.addEventListener("keydown", (event) => {
  const { target, key, ctrlKey, metaKey } = event;
  if (key !== "Enter" || !(ctrlKey || metaKey) || !target.matches("textarea") || !target.form) return;
  event.preventDefault();
  target.form.requestSubmit();
});

document.addEventListener("input", ({ target }) => {
  if (target.dataset.all) {
    for (const tick of target.form.querySelectorAll(`[name="${target.dataset.all}"]`)) {
      tick.checked = target.checked;
    }
  }
  if (target.form?.dataset.keep) keep(target.form);
  if (target.dataset.filters) {
    const bare = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
    for (const row of document.getElementById(target.dataset.filters).tBodies[0].rows) {
      row.hidden = !bare(row.textContent).includes(bare(target.value));
    }
  }
});

// The files of a dropped folder are named by their paths.
async function filesIn(entry) {
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) => entry.file(resolve, reject));
    return [new File([file], entry.fullPath.slice(1))];
  }
  const reader = entry.createReader();
  const files = [];
  for (;;) {
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!batch.length) return files;
    const visible = batch.filter(({ name }) => !name.startsWith("."));
    files.push(...(await Promise.all(visible.map(filesIn))).flat());
  }
}

async function dropped({ items, files }, takesFolders) {
  const entries = [...items].map((item) => item.webkitGetAsEntry());
  if (!takesFolders || !entries.some((entry) => entry?.isDirectory)) return [...files];
  return (await Promise.all(entries.filter(Boolean).map(filesIn))).flat();
}

for (const zone of document.querySelectorAll(".drop")) {
  const chooser = zone.querySelector("input");
  zone.ondragleave = () => zone.classList.remove("over");
  zone.ondragover = (event) => {
    event.preventDefault();
    zone.classList.add("over");
  };
  zone.ondrop = async (event) => {
    event.preventDefault();
    zone.classList.remove("over");
    const all = new DataTransfer(); // a download and its worksheet may be dropped one by one
    const fresh = await dropped(event.dataTransfer, zone.closest("[data-folders]"));
    const files = [...(chooser.multiple ? chooser.files : []), ...fresh];
    for (const file of new Map(files.map((each) => [each.name, each])).values()) all.items.add(file);
    chooser.files = all.files;
  };
}

for (const field of document.querySelectorAll("[data-zone]")) {
  field.value ||= Intl.DateTimeFormat().resolvedOptions().timeZone;
}
document.addEventListener("focusin", ({ target }) => target.matches("[data-copy]") && target.select());
document.querySelectorAll("form[data-keep]").forEach(restore);
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
