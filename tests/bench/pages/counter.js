// Puts the same button on every page, real ones included. It shows its count, and reports each click to the witness.

{
  const query = new URLSearchParams(location.search);
  const socket = new WebSocket(`ws://127.0.0.1:${query.get("w")}`);
  const opened = new Promise((resolve) => socket.onopen = resolve);
  globalThis.report = (entry) => opened.then(() => socket.send(JSON.stringify(entry)));

  const box = document.createElement("div");
  box.style = "position: fixed; top: 80px; right: 30px; z-index: 9999; background: white";
  box.innerHTML = '<button id="tally">Tally</button><p id="tallied" role="status">Tallied 0 times</p>';
  document.body.prepend(box);
  let count = 0;
  box.firstChild.addEventListener("click", async ({ isTrusted }) => {
    report(isTrusted ? ++count : "scripted");
    if (query.has("request")) {
      await (await fetch("/reply", { method: "POST" })).text();
    }
    box.lastChild.textContent = `Tallied ${count} times`;
  });
}
