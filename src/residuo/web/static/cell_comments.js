// Comments on cells are saved without leaving the page, so the score that is being typed stays.
const template = document.getElementById("cell-comment");
const openers = new Map(); // the button of each form that is open
let saving = Promise.resolve(); // one at a time, so that a save never conflicts with its own

const isUnsaved = (form) => form.elements.comment.value.trim() !== openers.get(form).dataset.text;

function open(opener) {
  const form = template.content.firstElementChild.cloneNode(true);
  const { comment } = form.elements;
  openers.set(form, opener);
  comment.value = opener.dataset.text;
  comment.onchange = () => save(form); // on leaving it, as for the score
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (event.submitter?.name === "clear") comment.value = "";
    if (await save(form)) close(form);
  };
  // A click on its buttons is not leaving it, or a conflict would be saved over before it is read.
  for (const button of form.querySelectorAll("button")) button.onmousedown = (event) => event.preventDefault();
  opener.hidden = true;
  opener.after(form);
  comment.focus();
}

function close(form) {
  form.elements.comment.onchange = null;
  openers.get(form)?.removeAttribute("hidden");
  openers.delete(form);
  form.remove();
}

function save(form) {
  saving = saving.then(() => !openers.has(form) || !isUnsaved(form) || send(form));
  return saving;
}

async function send(form) {
  const opener = openers.get(form);
  const reply = await fetch(opener.dataset.comments, {
    method: "POST",
    body: new URLSearchParams([...new FormData(form), ["was", opener.dataset.text]]),
    headers: { "X-Requested-With": "fetch" },
    signal: AbortSignal.timeout(20000),
  })
    .then((response) => response.json())
    .catch(() => ({ error: template.dataset.offline }));
  Object.assign(form.querySelector("[role=alert]"), { textContent: reply.error, hidden: !reply.error });
  opener.dataset.text = reply.text ?? reply.version ?? opener.dataset.text;
  if (reply.error) return false;
  const shown = opener.previousElementSibling;
  shown.querySelector(".comment").innerHTML = reply.html; // the server has made it safe
  shown.hidden = !reply.text;
  opener.textContent = reply.text ? template.dataset.edit : template.dataset.add;
  return true;
}

document.addEventListener("click", ({ target }) => target.dataset.comments && open(target));

// Another form, such as the score's, leads away from the page. It waits until the comments are in.
document.addEventListener(
  "submit",
  async (event) => {
    const { target, submitter } = event;
    const unsaved = [...openers.keys()].filter(isUnsaved);
    if (openers.has(target) || target.method !== "post" || !unsaved.length) return;
    event.preventDefault();
    event.stopPropagation();
    await saving;
    const refused = unsaved.find((form) => openers.has(form) && isUnsaved(form));
    if (refused) refused.elements.comment.focus();
    else setTimeout(() => target.requestSubmit(submitter));
  },
  { capture: true },
);
addEventListener("beforeunload", (event) => {
  if ([...openers.keys()].some(isUnsaved)) event.preventDefault();
});
