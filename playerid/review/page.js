"use strict";
const byId = (id) => document.getElementById(id);
let data = JSON.parse(byId("data").textContent);
let chosen = null; // a point in a frame: what a name would be given to
let doubtPlace = -1;

// Text is only ever appended as text, so that no name can become markup.
function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter((child) => child || child === 0));
  return node;
}
const percent = (share) => `${Math.floor(100 * share + 1e-6)}%`;
const clock = (time) => `${Math.floor(time / 60)}:${String(Math.floor(time % 60)).padStart(2, "0")}`;
const duration = (seconds) => (seconds < 60 ? `${seconds.toFixed(1)} s` : `${clock(seconds)} min`);
const colourOf = (team) => data.teams.find((each) => each.name === team)?.colour;
const where = (place) => (data.videos.length > 1 ? `${data.videos[place.video].name} ` : "") + clock(place.time);

function inkOn(colour) {
  const [red, green, blue] = [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
  return 0.3 * red + 0.59 * green + 0.11 * blue > 145 ? "#111" : "#fff";
}

function tinted(node, team) {
  const colour = colourOf(team);
  if (colour) node.style.cssText = `--team: ${colour}; --ink: ${inkOn(colour)}`;
  return node;
}

// ---- The lists

function heading(team, number, title, note, confidence) {
  const chance = element("span", { className: confidence >= 0.9 ? "chance sure" : "chance", title: "Confidence" }, percent(confidence));
  return element("div", { className: "who" },
    tinted(element("span", { className: "shirt" }, number || "?"), team),
    element("div", {}, element("strong", { title }, title), element("small", {}, note)),
    number && chance);
}

function crops(list, title) {
  return element("div", { className: "crops" }, ...list.map((crop) => {
    const picture = element("img", { src: `data:image/jpeg;base64,${crop.jpeg}`, alt: `${title} at ${where(crop)}` });
    const node = element(data.served ? "button" : "span", { className: "crop", title: where(crop) }, picture);
    if (data.served) node.onclick = () => choose(crop, node);
    return node;
  }));
}

function timeline(player) {
  const bar = element("div", { className: "timeline", title: "When on screen" }, ...player.timeline.map(([from, to]) => {
    const part = element("i", {});
    part.style.cssText = `left: ${100 * from}%; width: ${100 * (to - from)}%`;
    return part;
  }));
  if (data.served) bar.onclick = (event) => {
    const { left, width } = bar.getBoundingClientRect();
    let time = ((event.clientX - left) / width) * data.videos.reduce((sum, each) => sum + each.seconds, 0), index = 0;
    while (index < data.videos.length - 1 && time > data.videos[index].seconds) time -= data.videos[index++].seconds;
    seek(index, time);
  };
  return bar;
}

function teamSection(team) {
  const cards = team.players.map((player) => {
    const title = player.name || `Number ${player.number}`;
    const note = `${duration(player.seconds)} on screen${player.corrected ? " · corrected" : ""}`;
    return element("li", { className: "card" },
      heading(team.name, player.number, title, note, player.confidence), crops(player.crops, title), timeline(player));
  });
  const count = `${cards.length} identified${team.roster.length ? ` · ${team.roster.length} on the roster` : ""}`;
  return element("section", {},
    element("h2", {}, tinted(element("span", { className: "swatch" }), team.name), team.name, element("small", {}, count)),
    element("ul", { className: "players" }, ...cards));
}

function doubtCard(doubt, place) {
  const plays = doubt.role === "player" || doubt.role === "goalkeeper";
  const title = doubt.number ? doubt.name || `${doubt.team} ${doubt.number}`
    : plays ? `Unnamed ${doubt.team} ${doubt.role}` : doubt.role === "referee" ? "Referee?" : "Not a player?";
  const guess = plays && !doubt.number && doubt.guesses[0];
  const note = `${duration(doubt.seconds)} at ${where(doubt)}${guess ? ` · perhaps ${guess.number} ${guess.name}` : ""}`;
  const pictures = crops(doubt.crops, title);
  const card = element("li", { className: "card" }, heading(doubt.team, doubt.number, title, note, doubt.confidence), pictures);
  if (data.served) {
    for (const node of pictures.children) node.tabIndex = -1;
    card.onclick = (event) => event.target.closest(".crop") || chooseDoubt(place);
    pictures.addEventListener("click", () => { doubtPlace = place; }, true);
  }
  return card;
}

function render() {
  const names = data.videos.map((video) => video.name);
  byId("title").textContent = names.length > 3 ? `${names[0]} and ${names.length - 1} more` : names.join(", ");
  document.title = `${byId("title").textContent} · playerid`;
  const figures = [
    ["video", duration(data.videos.reduce((sum, video) => sum + video.seconds, 0))],
    ["players", data.teams.reduce((sum, team) => sum + team.players.length, 0)],
    ["of players' time identified", percent(Math.min(1, data.namedSeconds / (data.playerSeconds || 1)))],
    ["in doubt", data.doubtCount],
  ];
  byId("figures").replaceChildren(...figures.map(([name, value]) => element("div", {}, element("dt", {}, name), element("dd", {}, value))));
  const notices = [
    data.teamsUndecided && "Neither numbers nor colours tell which kit is which of the roster's teams. Naming one player in either kit settles it.",
    !data.served && "To see the video and correct a name, run “playerid review” on this folder.",
  ].filter(Boolean);
  Object.assign(byId("notice"), { textContent: notices.join(" "), hidden: !notices.length });
  byId("teams").replaceChildren(...data.teams.map(teamSection));
  byId("doubt-note").textContent = !data.doubtCount ? "nothing" : data.doubtCount > data.doubts.length
    ? `the ${data.doubts.length} longest of ${data.doubtCount}` : "the longest first";
  byId("doubts").replaceChildren(...data.doubts.map(doubtCard));
  byId("undo").disabled = !data.corrections;
}

// ---- The video, with everyone's box over it

const video = byId("video"), overlay = byId("overlay"), WINDOW = 4;
let shown = { index: -1, time: 0, stills: false };
let windows = new Map(), drawn = [];
const now = () => (shown.stills || video.readyState < 1 ? shown.time : video.currentTime);

function seek(index, time) {
  const { seconds, fps, size } = data.videos[index];
  time = Math.max(0, Math.min(time, seconds - 1 / fps));
  if (index !== shown.index) {
    shown = { index, time, stills: false };
    [overlay.width, overlay.height] = size;
    byId("scrub").max = seconds;
    video.src = `video/${index}`;
  }
  shown.time = time;
  video.pause();
  if (shown.stills) byId("still").src = `still/${index}?time=${time}`;
  else video.currentTime = time + 0.25 / fps; // within the frame, not on its edge
  [video.hidden, byId("still").hidden, byId("play").disabled] = [shown.stills, !shown.stills, shown.stills];
  draw();
}

function showStills() {
  shown.stills = true;
  seek(shown.index, shown.time);
}

function rowsAround(time) {
  const key = `${shown.index}?start=${time - (time % WINDOW) - 0.5}&end=${time - (time % WINDOW) + WINDOW}`, kept = windows;
  if (!kept.has(key)) {
    if (kept.size > 30) kept.delete(kept.keys().next().value);
    kept.set(key, []);
    ask(`boxes/${key}`).then((rows) => { kept.set(key, rows); draw(); }, () => {});
  }
  return kept.get(key);
}

function draw() {
  const time = now(), pen = overlay.getContext("2d"), rows = rowsAround(time);
  const latest = Math.max(...rows.map((row) => (row[0] <= time + 1e-3 ? row[0] : -1)), -1);
  const unit = Math.max(overlay.width / overlay.clientWidth, overlay.height / overlay.clientHeight);
  if (!video.paused) rowsAround(time + 1);
  drawn = time - latest < 0.5 ? rows.filter((row) => row[0] === latest) : [];
  byId("scrub").value = time;
  byId("clock").textContent = where({ video: shown.index, time });
  pen.clearRect(0, 0, overlay.width, overlay.height);
  pen.font = `600 ${11 * unit}px system-ui`;
  const own = chosen?.video === shown.index && drawn[0]?.[1] === chosen.frame && rowAt(chosen.x, chosen.y);
  if (own) {
    const [x1, y1, x2, y2] = own[2], shade = new Path2D();
    shade.rect(0, 0, overlay.width, overlay.height);
    shade.rect(x1, y1, x2 - x1, y2 - y1);
    pen.fillStyle = "#0005";
    pen.fill(shade, "evenodd");
  }
  for (const row of drawn) {
    const [, , [x1, y1, x2, y2], , team, number, name] = row, colour = colourOf(team) ?? "#999999";
    [pen.strokeStyle, pen.lineWidth] = row === own ? ["#ffd43b", 2.5 * unit] : [colour, unit];
    pen.strokeRect(x1, y1, x2 - x1, y2 - y1);
    if (!number) continue;
    const label = row === own ? `${number} ${name}`.trim() : number, top = Math.max(0, y1 - 15 * unit);
    pen.fillStyle = colour;
    pen.fillRect(x1, top, pen.measureText(label).width + 6 * unit, 15 * unit);
    pen.fillStyle = inkOn(colour);
    pen.fillText(label, x1 + 3 * unit, top + 11.5 * unit);
  }
}

function rowAt(x, y) {
  const offsets = ([, , [x1, y1, x2, y2]]) => [(2 * x - x1 - x2) / (x2 - x1), (2 * y - y1 - y2) / (y2 - y1)];
  return drawn.filter((row) => offsets(row).every((offset) => Math.abs(offset) <= 1))
    .sort((one, other) => Math.hypot(...offsets(one)) - Math.hypot(...offsets(other)))[0];
}

function chooseInVideo(event) {
  const box = overlay.getBoundingClientRect(), scale = Math.min(box.width / overlay.width, box.height / overlay.height);
  const row = rowAt((event.clientX - box.left - box.width / 2) / scale + overlay.width / 2,
    (event.clientY - box.top - box.height / 2) / scale + overlay.height / 2);
  if (!row) return;
  const [time, frame, [x1, y1, x2, y2], , team] = row;
  doubtPlace = -1;
  choose({ video: shown.index, time, frame, x: (x1 + x2) / 2, y: (y1 + y2) / 2, team });
}

function follow() {
  draw();
  if (!video.paused) requestAnimationFrame(follow);
}

const playOrPause = () => shown.stills || (video.paused ? video.play().catch(() => {}) : video.pause());

// ---- Choosing a name

const search = byId("search");
let options = [], active = 0, busy = false;
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

function choose(place, node) {
  const doubt = node?.closest("#doubts") && data.doubts[doubtPlace];
  if (!doubt) doubtPlace = -1;
  chosen = { team: doubt?.team, guesses: doubt?.guesses ?? [], ...place };
  for (const each of document.querySelectorAll(".chosen")) each.classList.remove("chosen");
  for (const each of [node, node?.closest(".card")]) each?.classList.add("chosen");
  byId("question").textContent = `Who is this, at ${where(place)}?`;
  Object.assign(search, { disabled: false, value: "" });
  listChoices();
  seek(place.video, place.time);
  search.focus({ preventScroll: true });
}

function chooseDoubt(place) {
  const card = byId("doubts").children[place];
  if (!card) return;
  doubtPlace = place;
  choose(data.doubts[place], card);
  card.scrollIntoView({ block: "nearest" });
}

function listChoices() {
  const words = plain(search.value).split(/[\s#]+/).filter(Boolean), typed = words.find((word) => /^\d{1,3}$/.test(word));
  const teams = [...data.teams].sort((one, other) => (other.name === chosen.team) - (one.name === chosen.team));
  const people = teams.flatMap((team) => [
    ...[...team.roster, ...team.players.map((player) => [player.number, player.name])].sort((one, other) => one[0] - other[0]),
    ...(typed && !team.roster.some(([number]) => number === typed) ? [[typed, ""]] : []),
  ].map(([number, name]) => ({ team: team.name, number, name })));
  const roles = [{ role: "referee", label: "Referee" }, { role: "other", label: "Not a player" },
    ...teams.map((team) => ({ role: "player", team: team.name, number: "?", label: "A player, number unknown" }))];
  const unique = new Map([...chosen.guesses, ...people, ...roles].reverse().map((one) => [JSON.stringify([one.role, one.team, one.number, one.name]), one]));
  const kept = new Set(unique.values());
  options = [...chosen.guesses, ...people, ...roles].filter((one) => kept.has(one) && words.every((word) =>
    (word === typed ? one.number?.startsWith(word) : plain([one.name, one.label, one.team].join(" ")).includes(word))));
  const rank = (one) => (one.number !== typed ? 1 : one.name || one.team === chosen.team || !chosen.team ? 0 : 2);
  if (typed) options.sort((one, other) => rank(one) - rank(other));
  byId("choices").replaceChildren(...options.map((one, place) => element("li", { id: `choice-${place}`, role: "option", onclick: () => correct(one) },
    tinted(element("span", { className: "swatch" }), one.team), element("b", {}, one.number), one.name || one.label,
    element("small", {}, [one.confidence && `${percent(one.confidence)} likely`, one.team].filter(Boolean).join(" · ")))));
  activate(words.length || chosen.guesses.length ? 0 : -1); // Enter alone never gives a name that nothing speaks for
}

function activate(place) {
  active = Math.min(place, options.length - 1);
  [...byId("choices").children].forEach((node, at) => node.setAttribute("aria-selected", at === active));
  search.setAttribute("aria-activedescendant", active < 0 ? "" : `choice-${active}`);
  const node = byId(`choice-${active}`), list = byId("choices");
  list.scrollTop = node ? node.offsetTop - list.offsetTop - list.clientHeight / 2 : 0;
}

function say(text, failed = false) {
  Object.assign(byId("status"), { textContent: text, className: failed ? "failed" : "" });
}

async function ask(path, body) {
  const response = await fetch(path, body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) })
    .catch(() => { throw new Error("playerid review is no longer running."); });
  if (!response.ok) throw new Error((await response.json().catch(() => ({}))).error ?? response.statusText);
  return response.json();
}

let changes = 0;
async function change(path, body, done) {
  if (busy) return say("Still resolving the last one; choose again in a moment.", true);
  busy = true;
  const own = ++changes;
  say("Resolving…");
  try {
    data = await ask(path, body);
    done ??= `Undone: ${data.undone}.`;
    search.value = "";
    windows = new Map();
    render();
    if (doubtPlace >= 0) chooseDoubt(Math.min(doubtPlace, data.doubts.length - 1));
    draw();
    say(`${done} Rewriting the tables…`);
  } catch (error) {
    return say(error.message, true);
  } finally {
    busy = false;
  }
  let tables = { writing: true };
  while (tables.writing && own === changes) {
    await new Promise((resolve) => setTimeout(resolve, 500));
    tables = await ask("tables").catch((error) => ({ error: error.message }));
  }
  if (own === changes) say(tables.error || `${done} The tables are up to date.`, !!tables.error);
}

function correct({ role, team, number, name, label }) {
  const { video, frame, x, y } = chosen;
  change("correct", { video, frame, x, y, role, team, number, name }, `Saved: ${label ?? `${team} ${number} ${name}`.trim()}.`);
}

const undo = () => change("undo", {});

function onKey(event) {
  const searching = event.target === search, typing = searching && search.value;
  if (event.altKey || event.target.matches("#scrub")) return;
  const step = (seconds) => () => seek(shown.index, now() + seconds);
  const once = (action) => () => event.repeat || action(); // a key held down must not go on changing things
  const actions = event.ctrlKey || event.metaKey ? { z: !typing && once(undo) } : {
    ...(!typing && {
      ArrowRight: () => chooseDoubt(doubtPlace + 1),
      ArrowLeft: () => chooseDoubt(Math.max(0, doubtPlace - 1)),
      " ": !event.target.matches("button") && playOrPause,
      ",": step(-0.2),
      ".": step(0.2),
    }),
    ...(searching && {
      ArrowDown: () => activate(active + 1),
      ArrowUp: () => activate(Math.max(0, active - 1)),
      Enter: once(() => options[active] && correct(options[active])),
      Escape: () => { search.value = ""; listChoices(); },
    }),
  };
  if (actions[event.key]) {
    event.preventDefault();
    actions[event.key]();
  }
}

render();
if (data.served) {
  document.body.classList.add("served");
  byId("desk").hidden = false;
  video.onerror = showStills;
  video.onloadedmetadata = () => video.videoWidth || showStills(); // it can play the sound, but not the picture
  video.onplay = video.onpause = () => { byId("play").textContent = video.paused ? "Play" : "Pause"; follow(); };
  video.onseeked = draw;
  overlay.onclick = chooseInVideo;
  search.oninput = listChoices;
  byId("scrub").oninput = (event) => seek(shown.index, Number(event.target.value));
  byId("play").onclick = playOrPause;
  byId("undo").onclick = undo;
  document.onkeydown = onKey;
  seek(0, 0);
}
