// The score that each reply to a regrade request will leave, as its form stands.
function showTotal(output) {
  const { form, dataset } = output;
  const [most, start] = [dataset.most, dataset.start].map(Number);
  const ticks = [...form.querySelectorAll("[name=item]")];
  const chosen = ticks.filter((tick) => tick.checked);
  const typed = form.elements.score.value.trim().replace(",", ".");
  const hasOtherItems = ticks.some((tick) => tick.checked !== tick.defaultChecked);
  let total = parseFloat(dataset.now);
  if (typed) {
    total = Number(typed);
  } else if (hasOtherItems) {
    const sum = chosen.reduce((points, tick) => points + Number(tick.dataset.points), start);
    total = chosen.length ? Math.min(Math.max(sum, 0), most) : NaN;
  }
  output.value = Number.isNaN(total) ? "–" : String(Math.round(100 * total) / 100);
  form.querySelector("[data-adjustment]")?.toggleAttribute("hidden", Boolean(typed) || hasOtherItems);
}

// By then a draft has been restored.
addEventListener("DOMContentLoaded", () => {
  for (const output of document.querySelectorAll("output")) {
    output.form.addEventListener("input", () => showTotal(output));
    showTotal(output);
  }
});
