// Counts down the time that the server says is left, so a computer's wrong clock does not matter.
const ASK_EVERY = 15_000; // milliseconds
const ENDING = 300; // seconds
const clock = document.getElementById("clock");
let end;

function draw() {
  const left = Math.max(Math.floor((end - Date.now()) / 1000), 0);
  const twoDigits = (number) => String(Math.floor(number) % 60).padStart(2, "0");
  clock.querySelector("[role=timer]").textContent = `${Math.floor(left / 3600)}:${twoDigits(left / 60)}:${twoDigits(left)}`;
  clock.querySelector("[data-running]").hidden = !left;
  clock.querySelector("[data-over]").hidden = Boolean(left);
  clock.classList.toggle("ending", left < ENDING);
}

async function ask() {
  const asked = Date.now();
  const reply = await fetch(clock.dataset.address).catch(() => null);
  if (!reply?.ok) return; // the site may be restarting, and the time runs on meanwhile
  const { seconds_left, ends } = await reply.json();
  end = asked + seconds_left * 1000;
  clock.hidden = !ends; // the limit was lifted
  // Extra time moves the page's dates, and may bring its form back. A chosen file must not be lost.
  const hasMoved = Date.parse(ends) !== Date.parse(clock.querySelector("time").dateTime);
  const hasFile = document.querySelector("input[type=file]")?.files.length;
  if (hasMoved && !hasFile) location.reload();
}

if (clock) {
  end = performance.timeOrigin + clock.dataset.secondsLeft * 1000;
  draw();
  setInterval(draw, 250);
  setInterval(ask, ASK_EVERY);
  document.addEventListener("visibilitychange", () => document.hidden || ask());
}
